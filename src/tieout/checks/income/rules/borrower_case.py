"""The result for one borrower, over all their papers in a loan."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from tieout.checks.income.amounts import total
from tieout.checks.income.employers import employer_words
from tieout.checks.income.pay_kinds import PayKind, name_of
from tieout.checks.income.records import Verification
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules import loose_ends
from tieout.checks.income.rules.cross_checks import year_findings
from tieout.checks.income.rules.employment import JobIncome, job_incomes
from tieout.checks.income.rules.integrity import stub_findings
from tieout.checks.income.rules.integrity.sequence import sequence_findings
from tieout.checks.income.rules.integrity.sums import sum_findings
from tieout.checks.income.rules.job import Job, job_of
from tieout.checks.income.rules.lines import Missing
from tieout.checks.income.rules.reasons import headline, reasons
from tieout.checks.income.rules.worksheet import worksheet
from tieout.checks.income.statement import Statement, evidence_of, value_of
from tieout.checks.income.subjects.people import Borrower
from tieout.core.cases import Answers, Case
from tieout.core.evidence import file_name
from tieout.core.people import person_name
from tieout.core.questions import Answer
from tieout.core.results import Alternative, Finding, Result, Value
from tieout.core.words import capitalised, counted, fold, listed

_JOB_FIELDS: dict[str, tuple[PayKind, ...]] = {
    "monthly_base": ("base",),
    "monthly_overtime": ("overtime",),
    "monthly_bonus": ("bonus",),
    "monthly_commission": ("commission",),
    "monthly_premiums": ("premium",),
    "monthly_allowances": ("allowance", "military"),
    "monthly_other": ("tips",),
}
_SETTLED_BY_THE_EMPLOYER = (
    *("ytd_pace", "last_year_lower", "more_pay_than_time", "stated_rate_differs"),
    *("hours_vary", "bonus_not_yet_paid", "earlier_fall", "income_rising"),
)


@dataclass(frozen=True, slots=True)
class BorrowerCase(Case):
    """One borrower, whose jobs are worked out and added up."""

    borrower: Borrower
    rules: AgencyRulebook
    as_at: date | None
    today: date

    @property
    def key(self) -> str:
        """The result's key, from the names as read, so that correcting one does not change it."""
        stubs = [paper for paper in self.borrower.papers if isinstance(paper, Statement)]
        read = [statement.names_read for statement in stubs] or [
            (value_of(paper.employee_name) or "", value_of(paper.employer_name) or "")
            for paper in self.borrower.papers
            if isinstance(paper, Verification) and paper.ended_on is None
        ]
        person = _commonest(_person_key(name) for name, _ in read if name)
        employer = _commonest("".join(employer_words(name)) for _, name in read if name)
        return f"income:borrower:{person if read else _person_key(self._name)}/{employer}"

    @property
    def _name(self) -> str:
        employer = next((group.name for group in self.borrower.employers), None)
        return self.borrower.name or f"Unnamed{f' at {employer}' if employer else ''}"

    def assess(self, answers: Answers) -> Result:
        jobs = _jobs(self.borrower)
        result = self._result(jobs)
        alternatives = [
            Alternative(None, Answer(label), meaning, changed)
            for label, meaning, other in self._other_readings(jobs)
            if (changed := _changes(result, self._result(other)))
        ]
        return result._replace(alternatives=tuple(alternatives))

    def _other_readings(self, jobs: Sequence[Job]) -> Iterator[tuple[str, str, Sequence[Job]]]:
        """For each doubt: a label, what the other reading means, and the jobs under it."""
        if any(repeat.differences for job in jobs for repeat in job.repeats):
            meaning = "The higher of the conflicting stubs is the right one"
            yield "higher", meaning, _jobs(self.borrower, higher=True)
        for other in self.borrower.namesakes:
            meaning = (
                f"The papers of {other.name} ({file_name(other.sources[0])}) are this borrower's"
            )
            yield "same_person", meaning, [job_of(job.name, job.papers) for job in other.together]

    def _result(self, jobs: Sequence[Job]) -> Result:
        incomes = job_incomes(jobs, self.as_at, self.rules)
        lines = [line for income in incomes for line in income.lines]
        monthly = total(i.monthly for i in incomes) if _is_known(incomes) else None
        left_out = total(line.left_out for line in lines)
        on_stubs = [
            (s.id, stub_findings(s, self.rules.integrity)) for job in jobs for s in job.stubs
        ]
        own = [
            *(finding for line in lines for finding in line.findings),
            *(f for job in jobs for f in sequence_findings(job.stubs, job.repeats)),
            *(f for job in jobs for f in year_findings(job, self.rules)),
            *loose_ends.about_the_person(self.borrower, self._name),
            *loose_ends.about_other_income(self.borrower),
            *loose_ends.about_jobs(self.borrower, jobs, incomes),
            *loose_ends.about_dates(incomes, self.as_at, self.today, self.rules),
        ]
        missing = _merged(
            [
                *self._no_stub(incomes),
                *(paper for line in lines for paper in line.missing),
                *(paper for income in incomes for paper in _to_settle(income, self.rules)),
            ]
        )
        needed = [paper for paper in missing if paper.needed]
        findings = [*own, *map(_as_finding, needed), *_about_stubs(on_stubs)]
        causes = [*own, *(finding for _, found in on_stubs for finding in found)]
        evidence = evidence_of(*(line for line in lines if line.monthly))
        return Result(
            check="income",
            kind="borrower",
            id=self._name,
            key=self.key,
            sources=self.borrower.sources,
            headline=headline(_outcome(monthly, left_out, needed), causes),
            as_at=self.as_at,
            rulebook=self.rules.stamp,
            fields={
                "qualifying_monthly_income": monthly,
                "missing_documents": [_described(paper) for paper in needed],
                "jobs": [_job_fields(income) for income in incomes],
            },
            evidence={"qualifying_monthly_income": evidence} if evidence else {},
            working={
                "qualifying_monthly_income": _sum_working(incomes),
                "missing_documents": f"what {self.rules.name} asks for, less what was given",
                "jobs": "each employer with a stub or verification in the latest year",
            },
            findings=tuple(sorted(findings, key=lambda finding: finding.severity != "action")),
            sections=tuple(worksheet(incomes, jobs, missing, self.borrower.other_income)),
            at_stake=left_out or None,
        )

    def _no_stub(self, incomes: Sequence[JobIncome]) -> Iterator[Missing]:
        if not incomes:
            why = "no paper shows current pay"
            yield Missing("A recent pay stub", why, self.rules.papers.guide)


def _jobs(borrower: Borrower, *, higher: bool = False) -> list[Job]:
    jobs = (job_of(group.name, group.papers, higher=higher) for group in borrower.employers)
    return sorted(jobs, key=lambda job: job.employer)


def _changes(result: Result, other: Result) -> dict[str, Value]:
    """The fields that another reading changes, or none if the jobs' pay stays the same."""
    if other.fields["jobs"] == result.fields["jobs"]:
        return {}
    return {name: value for name, value in other.fields.items() if value != result.fields[name]}


def _about_stubs(on_stubs: Iterable[tuple[str, Sequence[Finding]]]) -> Iterator[Finding]:
    """One finding that lists the stubs with findings of their own."""
    flagged = [f"{id} ({'; '.join(why)})" for id, found in on_stubs if (why := reasons(found))]
    if flagged:
        message = f"The worksheet rests on stubs with findings of their own: {listed(flagged)}."
        yield Finding("stub_findings", None, "action", message)


def _to_settle(income: JobIncome, rules: AgencyRulebook) -> Iterator[Missing]:
    """Asks for the employer's written word where a job's papers disagree."""
    job, on_lines = income.job, (f for line in income.lines for f in line.findings)
    doubts = [
        *(finding for finding in on_lines if finding.code in _SETTLED_BY_THE_EMPLOYER),
        *sequence_findings(job.stubs, job.repeats),
        *year_findings(job, rules),
        *(f for statement in job.recent for f in sum_findings(statement, rules.integrity)),
    ]
    if why := reasons(doubts):
        paper = f"A written verification from {job.employer}"
        paper = f"An explanation from {job.employer}" if job.verification else paper
        at_stake = total(line.monthly for line in income.lines)
        could_add = income.lines[0].left_out
        yield Missing(
            paper, "; ".join(why), rules.papers.guide, could_add, confirms=at_stake, needed=False
        )


def _person_key(spelling: str) -> str:
    """A name for a key, which is the same with or without a middle name."""
    name = person_name(spelling)
    return name.first + name.last + name.suffix or fold(spelling)


def _commonest(names: Iterable[str]) -> str:
    ordered = sorted(names)
    return max(ordered, key=ordered.count, default="")


def _is_known(incomes: Sequence[JobIncome]) -> bool:
    """Whether there is a total to give. Unknown pay must not read as no pay."""
    amounts = [income.monthly for income in incomes]
    return any(amounts) or (bool(amounts) and None not in amounts)


def _merged(missing: Sequence[Missing]) -> list[Missing]:
    """One entry for each paper, however many lines want it. The most valuable comes first."""
    merged = []
    for paper in dict.fromkeys(entry.paper for entry in missing):
        alike = [entry for entry in missing if entry.paper == paper]
        why = "; ".join(dict.fromkeys(entry.why for entry in alike))
        merged.append(
            alike[0]._replace(
                why=why,
                could_add=total(e.could_add for e in alike),
                confirms=max(e.confirms for e in alike),
                needed=any(e.needed for e in alike),
            )
        )
    return sorted(merged, key=lambda entry: (not entry.needed, -entry.could_add))


def _described(missing: Missing) -> str:
    worth = f" (could add about {missing.could_add:,} a month)" if missing.could_add else ""
    return missing.paper + worth


def _as_finding(missing: Missing) -> Finding:
    message = f"Missing: {_described(missing).removesuffix('.')}. {capitalised(missing.why)}."
    return Finding("missing_document", missing.guide, "action", message, missing.evidence)


def _job_fields(income: JobIncome) -> dict[str, Value]:
    is_named = any(s.stub.employer_name for s in income.job.stubs) or any(
        verification.employer_name for verification in income.job.verifications
    )
    fields: dict[str, Value] = {"employer_name": income.job.employer if is_named else None}
    for name, kinds in _JOB_FIELDS.items():
        amounts = [line.monthly for line in income.lines if line.kind in kinds]
        fields[name] = None if None in amounts else total(amounts)
    return fields


def _sum_working(incomes: Sequence[JobIncome]) -> str:
    lines = (line for i in incomes if i.monthly for line in i.lines if line.monthly)
    parts = [f"{line.monthly:,} {name_of(line.kind)}" for line in lines]
    bases = (f"base pay: {income.lines[0].working}" for income in incomes)
    return " + ".join(parts) or "; ".join(bases) or "there is no stub"


def _outcome(monthly: Decimal | None, left_out: Decimal, missing: Sequence[Missing]) -> str:
    parts = ["No income worked out" if monthly is None else f"{monthly:,} a month"]
    parts += [f"{left_out:,} left out"] if left_out else []
    if len(missing) == 1:
        parts.append(f"missing: {missing[0].paper}")
    elif missing:
        parts.append(f"{counted(len(missing), 'paper')} missing")
    return "; ".join(parts)
