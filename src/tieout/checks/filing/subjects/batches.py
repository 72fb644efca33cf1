"""A batch as drafts: one for each report and each direction that it reports."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from pathlib import PurePath

from tieout.checks.filing.read.nodes import BatchNode
from tieout.checks.filing.records import (
    DIRECTIONS,
    Direction,
    Draft,
    Identification,
    Life,
    MultipleBox,
    NamedDraft,
    is_card,
    total_of,
)
from tieout.checks.filing.rules.ctr import sums
from tieout.checks.filing.rules.ctr.batch import batch_faults
from tieout.checks.filing.rules.ctr.parties import BENEFICIARY, SELF
from tieout.checks.filing.rules.ctr.persons import ReportPerson
from tieout.checks.filing.rules.ctr.report import Report
from tieout.checks.filing.rules.ctr.schema import schema_faults
from tieout.checks.filing.rules.ctr.structure import structure_faults
from tieout.checks.filing.subjects.books import Books
from tieout.checks.filing.subjects.matching import Matcher
from tieout.checks.filing.subjects.receipts import Receipts
from tieout.core.results import Finding
from tieout.core.words import digest, listed
from tieout.intake.formats import id_key
from tieout.intake.xml import XmlDocument


class BatchReader:
    """Turns the reports of one FinCEN batch into drafts."""

    def __init__(
        self, books: Books, matcher: Matcher, receipts: Receipts, schema: XmlDocument | None
    ) -> None:
        self._books = books
        self._schema = schema
        self._matcher = matcher
        self._receipts = receipts

    def drafts(self, document: XmlDocument) -> Iterator[NamedDraft]:
        """The batch's drafts. A fault of the batch stands on each: FinCEN would reject all."""
        root = BatchNode(document, document.root)
        invalid = schema_faults(self._schema, document) if self._schema else {}
        of_batch = (*batch_faults(root), *invalid.get(root.element, ()))
        for position, activity in enumerate(root.all("Activity"), 1):
            report = Report(activity)
            reported = sums.reported_directions(report)
            of_side = {
                way: tuple(sums.direction_faults(report, way, self._books.rules))
                for way in DIRECTIONS
            }
            shared = (
                *of_batch,
                *invalid.get(activity.element, ()),
                *structure_faults(activity),
                *report.faults(self._books.run.as_at),
                *sums.shared_faults(report),
                *(fault for way in DIRECTIONS if way not in reported for fault in of_side[way]),
            )
            name = f"{PurePath(document.source).stem}#{position}"
            for direction in reported:
                yield self._named(report, name, direction, (*shared, *of_side[direction]))
            if not reported:
                yield self._named(report, name, None, shared)

    def _named(
        self, report: Report, name: str, direction: Direction | None, faults: tuple[Finding, ...]
    ) -> NamedDraft:
        persons = [p for p in report.persons if direction and p.amount(direction).text]
        persons = persons or report.persons
        owners = [person for person in persons if person.role in (SELF, BENEFICIARY)] or persons
        total = report.total(direction) if direction else None
        who = (f"{person.label} {person.patron.date_of_birth}" for person in report.persons)
        draft = Draft(
            key=f"filing:draft:{digest(*who, report.transacted.text)}:{direction or 'none'}",
            id=name,
            source=report.node.document.source,
            patron=None,
            patron_name=owners[0].patron.name or None if owners else None,
            day=report.transacted.day,
            direction=direction,
            cents=total.cents if total else None,
            subtotals=sums.subtotals(report, direction) if direction else (),
            life=Life(
                filed_on=report.filed.day,
                corrects=report.corrects,
                prior=report.prior.text.lstrip("0"),
            ),
            faults=faults,
            evidence={
                "filing_id": report.node.quotes,
                "patron_record_id": tuple(q for p in owners for q in p.items[0].value.quotes),
                "gaming_day": report.transacted.quotes,
                "draft_direction": total.quotes if total else (),
                "draft_reported_total": total.quotes if total else (),
                "filed_on": report.filed.quotes,
            },
        )
        return self._matched(self._receipts.of_report(draft, report.node), persons, owners)

    def _matched(
        self, draft: Draft, persons: Sequence[ReportPerson], owners: Sequence[ReportPerson]
    ) -> NamedDraft:
        matches = {person: self._matcher.match(person, draft) for person in persons}
        records = {person: match.record for person, match in matches.items() if match.record}
        named = self._subjects(records, owners, draft.day, draft.direction)
        unmatched = [matches[person].how for person in owners if person not in records]
        draft = draft._replace(
            patron=named[0] if named and is_card(named[0]) else None,
            matched="; ".join(match.how for match in matches.values()),
            boxes=tuple(self._box(record, records) for record in named),
        )
        return NamedDraft(
            draft,
            named,
            also=tuple(record for record in records.values() if record not in named),
            identification=self._identification(persons, draft),
            remarks=tuple(f for p, r in records.items() for f in self._matcher.differences(p, r)),
            obstacle=unmatched[0] if unmatched else None,
        )

    def _box(self, record: str, records: Mapping[ReportPerson, str]) -> MultipleBox:
        """The record's box for multiple transactions.

        A person in two roles has two sections, which show the transactions as a tick would.
        """
        sections = [person for person, theirs in records.items() if theirs == record]
        return MultipleBox(
            name=sections[0].label,
            records=tuple(map(id_key, self._books.people.records(record))),
            ticked=len(sections) > 1 or sections[0].multiple.ticked,
            evidence=sections[0].multiple.quotes,
        )

    def _subjects(
        self,
        records: Mapping[ReportPerson, str],
        owners: Sequence[ReportPerson],
        day: date | None,
        direction: Direction | None,
    ) -> tuple[str, ...]:
        """The records all of whose cash belongs on the report, owners first.

        An agent's does only above the threshold. Where that is why the report is due, the other
        cash of someone whom the agent acted for does not.
        """
        books, person_of = self._books, self._books.people.person
        over, acted_for = set(), set()
        for record in records.values() if day else ():
            entries = books.ledger.transactions([person_of(record)], [day])
            cash = [entry for entry in entries if direction in entry.treatment.directions]
            if total_of(cash) > books.rules.limit:
                over.add(record)
                acted_for |= {
                    p for e in cash for p in e.holders.acted_for if p != person_of(record)
                }
        subjects = (
            record
            for person, record in sorted(records.items(), key=lambda pair: pair[0] not in owners)
            if record in over or (person in owners and person_of(record) not in acted_for)
        )
        return tuple(dict.fromkeys(subjects))

    def _identification(self, persons: Sequence[ReportPerson], draft: Draft) -> Identification:
        """The elements that the report states, with any date of capture from the patron list."""
        gaps = [(person, item) for person in persons for item in person.gaps()]
        stated = {item.element: True for person in persons for item in person.items}
        stated["patron account number"] = any(a.text for p in persons for a in p.accounts)
        stated |= {item.element: False for _, item in gaps}
        at_counter = any(person.role == SELF for person in persons)
        record = draft.patron if draft.patron and at_counter else ""
        on_file = self._books.identification(record, draft.day)
        whose = listed(dict.fromkeys(person.label for person, _ in gaps))
        return on_file._replace(
            stated=stated,
            has_impossible_ssn=False,
            has_po_box=False,
            holder=f"For {whose}, the draft" if gaps else on_file.holder,
            evidence=tuple(
                quote
                for _, item in gaps
                for quote in (item.unknown if item.unknown.ticked else item.value).quotes
            )
            or on_file.evidence,
        )
