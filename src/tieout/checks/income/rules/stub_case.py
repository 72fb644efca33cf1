"""The result for one stub: what it says, whether it holds together, and what it supports."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from tieout.checks.income.pay_kinds import kind_of
from tieout.checks.income.records import Deduction
from tieout.checks.income.rulebook import AgencyRulebook, FlatRulebook
from tieout.checks.income.rules.base import base_line
from tieout.checks.income.rules.flat import Estimate, estimate_flat
from tieout.checks.income.rules.integrity import stub_findings
from tieout.checks.income.rules.integrity.details import dated_ahead
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.pace import ahead_of_pace
from tieout.checks.income.rules.reasons import headline
from tieout.checks.income.rules.recent_pay import recent_periods
from tieout.checks.income.rules.regular_pay import period_pay
from tieout.checks.income.statement import EARNINGS, READ_FIELDS, Statement, evidence_of, value_of
from tieout.core.cases import Answers, Case
from tieout.core.questions import BONUS, Answer, Question
from tieout.core.results import CellName, Finding, Result, Row, Section, Value
from tieout.core.words import counted, listed

_OF_PACE = ("ytd_pace", "more_pay_than_time", "stated_rate_differs")


@dataclass(frozen=True, slots=True)
class StubCase(Case):
    """One stub, judged by itself."""

    statement: Statement
    rules: FlatRulebook | AgencyRulebook
    as_at: date | None

    @property
    def key(self) -> str:
        return self.statement.key

    def questions(self) -> Sequence[Question]:
        stub, bonus = self.statement.stub, self.statement.ytd.get("bonus")
        if not (bonus and bonus.value and stub.bonus_note):
            return ()
        question = Question(
            BONUS,
            "the bonus",
            stub.bonus_note.value,
            owner=value_of(stub.employee_name) or self.statement.id,
            amount=bonus.value,
            near=self.statement.day,
            evidence=stub.bonus_note.evidence,
        )
        return (question,)

    def meaning(self, question: Question, answer: Answer) -> str:
        if answer.label == "yes":
            return "This bonus was paid two or more times before"
        return "The note does not show two earlier payments of this bonus"

    def assess(self, answers: Answers) -> Result:
        statement = self.statement
        recurring = self._recurring(answers)
        findings = stub_findings(statement, self.rules.integrity)
        if void := statement.stub.void:
            message = f'The stub is marked "{void.value}", so it is no evidence of pay.'
            findings += (Finding("stub_void", None, "action", message, void.evidence),)
        if isinstance(self.rules, FlatRulebook):
            pay, hired = period_pay(statement), statement.stub.hire_date
            findings += (*ahead_of_pace(statement, pay, hired, self.rules.integrity),)
            estimate = estimate_flat(statement, recurring == "yes", self.rules)
        else:
            findings += (*dated_ahead(statement, self.as_at, "the application date"),)
            estimate = _base_alone(statement, findings, self.rules)
        read = {name: statement.read(name) for name in READ_FIELDS}
        fields: dict[str, Value] = {name: value_of(cited) for name, cited in read.items()}
        fields["bonus_recurring"] = recurring
        fields["qualifying_monthly_income"] = estimate.income
        fields["needs_review"] = estimate.needs_review
        read["bonus_recurring"] = statement.stub.bonus_note if recurring else None
        earnings = _earnings(statement, even_if_none=isinstance(self.rules, AgencyRulebook))
        return Result(
            check="income",
            kind="stub",
            id=statement.id,
            key=self.key,
            sources=(statement.stub.source,),
            headline=headline(self._outcome(estimate), (*estimate.findings, *findings)),
            as_at=self.as_at,
            rulebook=self.rules.stamp,
            fields=fields,
            evidence={name: found for name, c in read.items() if (found := evidence_of(c))},
            working=dict(_working(statement, recurring, estimate)),
            findings=(*estimate.findings, *findings),
            sections=(*estimate.sections, *earnings, *_printed_lines(statement)),
            at_stake=estimate.left_out,
            correctable=(*READ_FIELDS, EARNINGS) if earnings else READ_FIELDS,
        )

    def _outcome(self, estimate: Estimate) -> str:
        stub, day = self.statement.stub, self.statement.day
        name = value_of(stub.employee_name) or "No name"
        if isinstance(self.rules, AgencyRulebook) and stub.gross.current and day:
            return f"{name}: {stub.gross.current.value:,} gross on {day}"
        if estimate.income is None:
            return f"{name}: no income worked out"
        return f"{name}: {estimate.income:,} a month"

    def _recurring(self, answers: Answers) -> str | None:
        """Whether the bonus was paid twice before, as an answer's label. None if not asked."""
        if asked := self.questions():
            return answers[asked[0]].label
        bonus = value_of(self.statement.ytd.get("bonus"))
        return "no" if bonus and isinstance(self.rules, FlatRulebook) else None


def _base_alone(
    statement: Statement, findings: Sequence[Finding], rules: AgencyRulebook
) -> Estimate:
    """The base pay that one stub supports under an agency's rules. The borrower has the rest."""
    job = Job(value_of(statement.stub.employer_name) or "an unnamed employer", [statement])
    line = base_line(job, recent_periods(job, rules.integrity), rules)
    working = f"base pay by this stub alone ({line.guide}): {line.working}"
    count = sum(finding.severity == "action" for finding in findings)
    review = f"the stub has {counted(count, 'finding')} to look at"
    # The borrower's other papers may explain a year that is off its pace, so it is only noted here.
    off_pace = (f._replace(severity="info") for f in line.findings if f.code in _OF_PACE)
    monthly = None if statement.stub.void else line.monthly or None
    return Estimate(monthly, working, count > 0, review_working=review, findings=tuple(off_pace))


def _working(
    statement: Statement, recurring: str | None, estimate: Estimate
) -> Iterator[tuple[str, str]]:
    stub = statement.stub
    for kind in ("base", "overtime", "bonus"):
        lines = [line for line in stub.earnings if line.kind == kind and line.ytd is not None]
        if len(lines) > 1:
            yield f"ytd_{kind}_pay", " + ".join(f"{line.ytd:,} {line.label}" for line in lines)
    unconfirmed = (name for name in READ_FIELDS if name in stub.unconfirmed)
    yield from ((name, "read by OCR, and no sum bears it out") for name in unconfirmed)
    if stub.frequency_inferred:
        yield "pay_frequency", "not printed; inferred from the dates of the pay period"
    yield from (
        (name, f"in doubt: {why}") for name, why in stub.doubts.items() if name in READ_FIELDS
    )
    yield from (
        (name, "corrected by a person") for name in READ_FIELDS if name in statement.corrected
    )
    if recurring and stub.bonus_note is None:
        yield "bonus_recurring", "the stub has no note on the bonus's history"
    yield "qualifying_monthly_income", estimate.working
    yield "needs_review", estimate.review_working


def _class_of(deduction: Deduction) -> str:
    return deduction.kind.replace("_", " ") + (", pre-tax" if deduction.pre_tax else "")


def _earnings(statement: Statement, *, even_if_none: bool) -> list[Section]:
    """The table of earnings lines. The sample layout gets none, since its fields say it all."""
    stub = statement.stub
    if not (even_if_none or any(e.current is not None or e.kind is None for e in stub.earnings)):
        return []
    rows = tuple(
        Row(
            (e.label, kind_of(e, stub).replace("_", " "), e.rate, e.hours, e.current, e.ytd),
            (e.evidence,),
        )
        for e in stub.earnings
    )
    changed = sorted({cell.row for name in statement.corrected if (cell := CellName.of(name))})
    labels = listed(stub.earnings[row - 1].label for row in changed)
    note = f"Corrected by a person: {labels}." if changed else None
    return [Section("Earnings", ("Line", "Class", "Rate", "Hours", "Current", "YTD"), rows, note)]


def _printed_lines(statement: Statement) -> Iterator[Section]:
    stub = statement.stub
    if stub.repairs:
        rows = tuple(Row(repair) for repair in stub.repairs.items())
        yield Section("Misread figures that the stub's sums put right", ("Line", "Working"), rows)
    if stub.deductions or stub.adjustments:
        rows = (
            *(
                Row((d.label, _class_of(d), d.current, d.ytd), (d.evidence,))
                for d in stub.deductions
            ),
            *(
                Row((a.label, "added to net", a.current, a.ytd), (a.evidence,))
                for a in stub.adjustments
            ),
        )
        yield Section("Taxes and deductions", ("Line", "Class", "Current", "YTD"), rows)
