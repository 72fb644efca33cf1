"""Finds each person and gaming day above the threshold for which no report was supplied."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from tieout.checks.filing.read.log import NOBODY
from tieout.checks.filing.records import (
    DIRECTIONS,
    SPOKEN,
    Direction,
    Quotes,
    Transaction,
    quotes_of,
    total_of,
)
from tieout.checks.filing.rules import worksheet
from tieout.checks.filing.rules.findings import flaws_of, row_findings
from tieout.checks.filing.rules.questions import meaning_of, questions_about, settled
from tieout.checks.filing.rules.run import Run
from tieout.checks.filing.subjects.books import Books
from tieout.checks.filing.subjects.supplied import Supplied
from tieout.core.cases import Answers, Case
from tieout.core.money import from_units
from tieout.core.questions import Answer, Question
from tieout.core.results import Finding, Result, Value
from tieout.core.words import counted, listed, some_of


@dataclass(frozen=True, slots=True)
class PatronDay(Case):
    records: tuple[str, ...]
    """Lowest first. Empty for a row that names no patron."""
    day: date
    entries: Sequence[Transaction]
    unreported: tuple[Direction, ...]
    on_behalf: Mapping[Direction, str]
    """A draft of another person, for whom all of this person's cash in a direction was handled."""
    link_evidence: Quotes
    remarks: tuple[Finding, ...]
    run: Run

    @property
    def key(self) -> str:
        who = self.records[0] if self.records else f"no patron {self.entries[0].label}"
        return f"filing:patron_day:{who}:{self.day}"

    def questions(self) -> Sequence[Question]:
        return questions_about(self.entries, self.key.removeprefix("filing:patron_day:"))

    def meaning(self, question: Question, answer: Answer) -> str:
        return meaning_of(question, answer)

    def assess(self, answers: Answers) -> Result:
        rules, entries = self.run.rules, settled(self.entries, answers)
        due = rules.due(self.day)
        cash = {way: [e for e in entries if way in e.treatment.directions] for way in DIRECTIONS}
        dated = {way: [entry for entry in rows if entry.day] for way, rows in cash.items()}
        totals = {way: total_of(rows) for way, rows in dated.items()}
        over = [way for way in self.unreported if totals[way] > rules.limit]
        findings = [self._no_report(way, dated[way]) for way in over]
        stated: dict[str, Value] = {way: from_units(total) for way, total in totals.items()}
        for way, rows in cash.items():
            flawed = [entry for entry in rows if entry.flaw]
            if any(entry.day for entry in flawed):
                stated[way] = None
            if flawed and way in self.unreported:
                findings.append(self._unknown(way, rows))
        result = Result(
            check="filing",
            kind="patron_day",
            id=f"{self.records[0] if self.records else 'no patron'} {self.day}",
            key=self.key,
            sources=tuple(dict.fromkeys([entry.source for entry in entries])),
            headline=self._headline({way: totals[way] for way in over}, bool(findings)),
            as_at=self.run.as_at,
            currency=rules.currency,
            rulebook=rules.stamp,
            fields={
                "patron_record_id": self.records[0] if self.records else None,
                "linked_record_ids": list(self.records[1:]),
                "gaming_day": self.day,
                **stated,
                "unreported_directions": over,
                "due_by": due,
            },
            findings=(*findings, *self.remarks, *row_findings(entries, rules)),
            deadline=due,
            at_stake=from_units(max((totals[way] for way in over), default=0)),
        )
        return result if self.run.brief else self._with_worksheet(result, entries, dated)

    def _no_report(self, direction: Direction, rows: Sequence[Transaction]) -> Finding:
        rules, total = self.run.rules, total_of(rows)
        amount = (
            f"{rules.money(total)} {SPOKEN[direction]} on the gaming day {self.day}, "
            f"{rules.money(total - rules.limit)} above the threshold of {rules.money(rules.limit)}"
        )
        if not self.records:
            message = f"{rows[0].label} names no patron and has {amount}. {self._timing()}"
            return rules.finding("no_patron", message.strip(), quotes_of(rows))
        who = self.records[0] + (f" (with {listed(self.records[1:])})" if self.records[1:] else "")
        if direction in self.on_behalf:
            message = (
                f"{who} has {amount}, all of it handled for the patron of "
                f"{self.on_behalf[direction]}. A table cannot show whether that report also names "
                "the person at the counter."
            )
            return rules.finding("handled_for_another", message, quotes_of(rows), "info")
        message = f"{who} has {amount}, with no report supplied. {self._timing()}"
        return rules.finding("no_report_supplied", message.strip(), quotes_of(rows))

    def _unknown(self, direction: Direction, rows: Sequence[Transaction]) -> Finding:
        rules, flawed = self.run.rules, [entry for entry in rows if entry.flaw]
        known = total_of(entry for entry in rows if not entry.flaw)
        message = (
            f"{flaws_of(flawed)}, so the day's {SPOKEN[direction]} is unknown. The other rows add "
            f"up to {rules.money(known)}, and the threshold is {rules.money(rules.limit)}."
        )
        return rules.finding("insufficient_information", message, quotes_of(flawed))

    def _timing(self) -> str:
        due, as_at = self.run.rules.due(self.day), self.run.as_at
        if due is None:
            return ""
        if due < as_at:
            return f"It was due by {due}, so it is {counted((as_at - due).days, 'day')} overdue."
        return f"It is due by {due}, in {counted((due - as_at).days, 'day')}."

    def _headline(self, over: Mapping[Direction, int], has_findings: bool) -> str:
        rules, due = self.run.rules, self.run.rules.due(self.day)
        if not over:
            return (
                "the day's total is unknown" if has_findings else "nothing unreported, as counted"
            )
        amounts = listed(f"{rules.money(cents)} {SPOKEN[way]}" for way, cents in over.items())
        if over.keys() <= self.on_behalf.keys():
            return f"{amounts}, handled for a patron who has a draft"
        timing = "" if due is None else ", overdue" if due < self.run.as_at else f", due {due}"
        return f"{amounts}: {'no report supplied' if self.records else 'no patron named'}{timing}"

    def _with_worksheet(
        self,
        result: Result,
        entries: Sequence[Transaction],
        cash: Mapping[Direction, Sequence[Transaction]],
    ) -> Result:
        rules, first = self.run.rules, entries[0].evidence
        keys, span = rules.house_settings["records link on"], rules.clock.span(self.day)
        evidence = {
            "patron_record_id": first,
            "linked_record_ids": self.link_evidence,
            **{str(way): quotes_of(rows) for way, rows in cash.items()},
        }
        working = {
            "linked_record_ids": f"{'' if self.records[1:] else 'no '}record with the same {keys}",
            "gaming_day": span,
            **{str(way): worksheet.sum_of(rows) for way, rows in cash.items()},
            "unreported_directions": f"above {rules.money(rules.limit)}, and on no draft",
            "due_by": worksheet.deadline_working(rules),
        }
        log = worksheet.log_section(entries, worksheet.day_note(self.day, entries, rules))
        return replace(
            result,
            evidence={name: quotes for name, quotes in evidence.items() if quotes},
            working=working,
            sections=(log, worksheet.settings_section(self.run)),
        )


def sweep(books: Books, supplied: Supplied) -> Iterator[PatronDay]:
    """Oldest first, which is the order of the due dates."""
    limit, register, reported = books.rules.limit, books.register, supplied.at
    for day in books.days():
        remarks, run = tuple(_remarks(books, day)), books.run_on(day)
        candidates = books.candidates(limit, day)
        for person in dict.fromkeys(p for p, way in candidates if (p, day, way) not in reported):
            ways = tuple(way for way in DIRECTIONS if (person, day, way) not in reported)
            if person == NOBODY:
                for entry in books.entries([person], [day]):
                    if _may_be_over([entry], ways, limit):
                        yield PatronDay((), day, [entry], ways, {}, (), remarks, run)
                continue
            entries = books.entries([person], [day, None])
            if _may_be_over(entries, ways, limit):
                records = books.records_of(person, entries[0])
                quotes = register.cite(records) if records[1:] and not run.brief else ()
                on_behalf = dict(_on_behalf(entries, person, day, books, supplied))
                drafts = supplied.unplaced(person, day)
                notes = (*remarks, _may_be_reported(drafts, books)) if drafts else remarks
                yield PatronDay(records, day, entries, ways, on_behalf, quotes, notes, run)


def _may_be_reported(drafts: Sequence[str], books: Books) -> Finding:
    message = (
        f"{some_of(dict.fromkeys(drafts))} could not be tied to a patron, day and direction, and "
        "may be this report."
    )
    return books.rules.finding("draft_not_placed", message, severity="info")


def _remarks(books: Books, day: date) -> Iterator[Finding]:
    if obstacle := books.coverage.obstacle(day):
        message = f"{obstacle}, so the total may be higher."
        yield books.rules.finding("day_partly_covered", message, severity="info")
    yield from books.caveats(day)


def _may_be_over(
    entries: Sequence[Transaction], directions: Sequence[Direction], limit: int
) -> bool:
    """Whether any answer to the open questions, or any missing amount, passes the threshold."""
    for direction in directions:
        most = 0
        for entry in entries:
            if entry.day and entry.treatment.may_count(direction):
                cents = limit + 1 if entry.cents is None else entry.cents
                most += max(cents, 0) if entry.treatment.doubt else cents
        if most > limit:
            return True
    return False


def _on_behalf(
    entries: Sequence[Transaction], person: str, day: date, books: Books, supplied: Supplied
) -> Iterator[tuple[Direction, str]]:
    """A drafts table names one person a row, though the report behind it may name the agent too."""
    if not any(entry.for_patron for entry in entries):
        return
    for direction in DIRECTIONS:
        rows = [entry for entry in entries if entry.treatment.may_count(direction)]
        others = {books.register.person(entry.for_patron) for entry in rows}
        if len(others) == 1 and (other := others.pop()) not in (person, NOBODY):
            drafts = supplied.at.get((other, day, direction), ())
            if drafts and not drafts[0].subtotals:
                yield direction, drafts[0].id
