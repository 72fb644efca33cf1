"""One person's cash on one gaming day, for which no report was supplied."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from tieout.checks.filing.records import (
    DIRECTIONS,
    SPOKEN,
    Direction,
    Identification,
    Quotes,
    Transaction,
    Ways,
    quotes_of,
    total_of,
)
from tieout.checks.filing.rulebook import FilingRun
from tieout.checks.filing.rules import worksheet
from tieout.checks.filing.rules.findings import flaws_of, row_findings, unusable_id_findings
from tieout.checks.filing.rules.life import timing
from tieout.checks.filing.rules.questions import asks_of, meaning_of, questions_about, settled
from tieout.core.cases import Answers, Case
from tieout.core.money import from_units
from tieout.core.questions import Answer, Question
from tieout.core.records import Record
from tieout.core.results import Finding, Result, Value
from tieout.core.words import listed


class DayOfCash(Record):
    """One person's rows of one gaming day, and what is known of the person."""

    day: date
    entries: Sequence[Transaction]
    unreported: Ways
    """The directions that no report covers."""
    who: str = ""
    """The lowest card, or else the name or description. Empty for a row that names no patron."""
    cards: tuple[str, ...] = ()
    """The person's cards, lowest first."""
    name: str | None = None
    identification: Identification = Identification({})
    on_behalf: Mapping[Direction, str] = {}
    """A draft of another person, for whom all of this person's cash in a direction was handled."""
    link_evidence: Quotes = ()
    remarks: tuple[Finding, ...] = ()
    is_by_looks: bool = False
    """Whether nothing but a description ties the rows together."""

    @property
    def key(self) -> str:
        return f"filing:patron_day:{self.who or f'no patron {self.entries[0].label}'}:{self.day}"


@dataclass(frozen=True, slots=True)
class PatronDay(Case):
    """A day of one person's cash that may need a report."""

    cash: DayOfCash
    run: FilingRun

    @property
    def key(self) -> str:
        return self.cash.key

    def questions(self) -> Sequence[Question]:
        ways = self.cash.unreported
        open_rows = (e for e in self.cash.entries if any(map(e.treatment.may_count, ways)))
        return questions_about(open_rows, self.key.removeprefix("filing:patron_day:"))

    def meaning(self, question: Question, answer: Answer) -> str:
        return meaning_of(question, answer, asks_of(self.cash.entries))

    def assess(self, answers: Answers) -> Result:
        return self._with_worksheet(self.outcome(answers), settled(self.cash.entries, answers))

    def outcome(self, answers: Answers) -> Result:
        rules, entries = self.run.rules, settled(self.cash.entries, answers)
        due = rules.due(self.cash.day)
        cash = {way: [e for e in entries if way in e.treatment.directions] for way in DIRECTIONS}
        dated = {way: [entry for entry in rows if entry.day] for way, rows in cash.items()}
        totals = {way: total_of(rows) for way, rows in dated.items()}
        over = [way for way in self.cash.unreported if totals[way] > rules.limit]
        findings = [self._no_report(way, dated[way]) for way in over]
        if over and not self.cash.on_behalf.keys() >= set(over):
            findings += self._identity_findings(entries)
        stated: dict[str, Value] = {way: from_units(total) for way, total in totals.items()}
        for way, rows in cash.items():
            flawed = [entry for entry in rows if entry.flaw]
            if any(entry.day for entry in flawed):
                stated[way] = None
            if flawed and way in self.cash.unreported:
                findings.append(self._unknown(way, rows))
        return Result(
            check="filing",
            kind="patron_day",
            id=f"{self.cash.who or 'no patron'} {self.cash.day}",
            key=self.key,
            sources=tuple(dict.fromkeys([entry.source for entry in entries])),
            headline=self._headline({way: totals[way] for way in over}, bool(findings)),
            as_at=self.run.as_at,
            currency=rules.currency,
            rulebook=rules.stamp,
            fields={
                "patron_record_id": next(iter(self.cash.cards), None),
                "patron_name": self.cash.name,
                "linked_record_ids": list(self.cash.cards[1:]),
                "gaming_day": self.cash.day,
                **stated,
                "unreported_directions": over,
                "due_by": due,
            },
            findings=(*findings, *self.cash.remarks, *row_findings(entries, rules)),
            deadline=due,
            at_stake=from_units(max((totals[way] for way in over), default=0)),
        )

    def _no_report(self, direction: Direction, rows: Sequence[Transaction]) -> Finding:
        left = timing(self.cash.day, self.run.as_at, self.run.rules)
        rules, total = self.run.rules, total_of(rows)
        amount = (
            f"{rules.money(total)} {SPOKEN[direction]} on the gaming day {self.cash.day}, "
            f"{rules.money(total - rules.limit)} above the threshold of {rules.money(rules.limit)}"
        )
        if not self.cash.who:
            message = f"{rows[0].label} names no patron and has {amount}. {left}"
            return rules.finding("no_patron", message.strip(), quotes_of(rows))
        who, linked = self.cash.who, self.cash.cards[1:]
        who = who if self.cash.cards else f'"{who}", with no card,'
        who += f" (with {listed(linked)})" if linked else ""
        if direction in self.cash.on_behalf:
            message = (
                f"{who} has {amount}, all of it handled for the patron of "
                f"{self.cash.on_behalf[direction]}. A table cannot show whether that report "
                "also names the person at the counter."
            )
            return rules.finding("handled_for_another", message, quotes_of(rows), "info")
        message = f"{who} has {amount}, with no report supplied. {left}"
        return rules.finding("no_report_supplied", message.strip(), quotes_of(rows))

    def _identity_findings(self, entries: Sequence[Transaction]) -> Iterator[Finding]:
        cash, rules = self.cash, self.run.rules
        yield from unusable_id_findings(cash.identification, cash.day, rules)
        if cash.who and not (cash.cards or cash.name):
            message = (
                "The logs give only a description. The casino had to verify and record this "
                "person's name and address before the cash passed the threshold."
            )
            if entries[1:] and cash.is_by_looks:
                message += (
                    f" That these {len(entries)} rows are one person's is a guess, from their "
                    "descriptions alone. Confirm it with the staff who logged them."
                )
            yield rules.finding("not_identified", message, quotes_of(entries))

    def _unknown(self, direction: Direction, rows: Sequence[Transaction]) -> Finding:
        rules, flawed = self.run.rules, [entry for entry in rows if entry.flaw]
        known = total_of(entry for entry in rows if not entry.flaw)
        message = (
            f"{flaws_of(flawed)}, so the day's {SPOKEN[direction]} is unknown. The other rows add "
            f"up to {rules.money(known)}, and the threshold is {rules.money(rules.limit)}."
        )
        return rules.finding("insufficient_information", message, quotes_of(flawed))

    def _headline(self, over: Mapping[Direction, int], has_findings: bool) -> str:
        rules, due = self.run.rules, self.run.rules.due(self.cash.day)
        if not over:
            return (
                "the day's total is unknown" if has_findings else "nothing unreported, as counted"
            )
        amounts = listed(f"{rules.money(cents)} {SPOKEN[way]}" for way, cents in over.items())
        if over.keys() <= self.cash.on_behalf.keys():
            return f"{amounts}, handled for a patron who has a draft"
        when = "" if due is None else ", overdue" if due < self.run.as_at else f", due {due}"
        return f"{amounts}: {'no report supplied' if self.cash.who else 'no patron named'}{when}"

    def _with_worksheet(self, result: Result, entries: Sequence[Transaction]) -> Result:
        dated = [entry for entry in entries if entry.day]
        cash = {way: [e for e in dated if way in e.treatment.directions] for way in DIRECTIONS}
        rules, first = self.run.rules, quotes_of(entries[:1])
        keys, span = rules.house_settings["records link on"], rules.clock.span(self.cash.day)
        evidence = {
            "patron_record_id": first,
            "linked_record_ids": self.cash.link_evidence,
            **{str(way): quotes_of(rows) for way, rows in cash.items()},
        }
        working = {
            "patron_name": "as the patron list or the log gives it"
            if self.cash.name
            else "not stated",
            "linked_record_ids": ("" if self.cash.cards[1:] else "no ")
            + f"record with the same {keys}",
            "gaming_day": span,
            **{str(way): worksheet.sum_of(rows) for way, rows in cash.items()},
            "unreported_directions": f"above {rules.money(rules.limit)}, and on no draft",
            "due_by": worksheet.deadline_working(rules),
        }
        log = worksheet.log_section(entries, worksheet.day_note(self.cash.day, entries, rules))
        return result._replace(
            evidence={name: quotes for name, quotes in evidence.items() if quotes},
            working=working,
            sections=(log, worksheet.settings_section(self.run)),
        )
