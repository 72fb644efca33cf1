"""The result for one borrower, over all their papers in a loan."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from tieout.checks.income.amounts import total
from tieout.checks.income.history import BadRow
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.cross_checks import year_findings
from tieout.checks.income.rules.employment import JobIncome, job_incomes
from tieout.checks.income.rules.integrity import stub_findings
from tieout.checks.income.rules.integrity.sequence import sequence_findings
from tieout.checks.income.rules.job import Job, job_of
from tieout.checks.income.rules.lines import Missing
from tieout.checks.income.rules.reasons import headline, reasons
from tieout.checks.income.rules.worksheet import worksheet
from tieout.checks.income.spellings import employer_words, person_key
from tieout.checks.income.statement import Statement, value_of
from tieout.checks.income.subjects import Borrower, source_of
from tieout.core.cases import Answers, Case
from tieout.core.evidence import file_name
from tieout.core.questions import Answer
from tieout.core.results import Alternative, Finding, Result, Value
from tieout.core.words import counted, listed

_OWN_FIELD = ("base", "overtime", "bonus", "commission")


@dataclass(frozen=True, slots=True)
class BorrowerCase(Case):
    borrower: Borrower
    rules: AgencyRulebook
    as_at: date | None

    @property
    def key(self) -> str:
        """From the names as they were read, so that correcting one does not move the result."""
        stubs = [paper for paper in self.borrower.papers if isinstance(paper, Statement)]
        read = [statement.names_read for statement in stubs]
        person = _commonest(person_key(name) for name, _ in read if name)
        employer = _commonest("".join(employer_words(name)) for _, name in read if name)
        return f"income:borrower:{person if stubs else person_key(self._name)}/{employer}"

    @property
    def _name(self) -> str:
        employer = next((group.name for group in self.borrower.employers), None)
        return self.borrower.name or f"Unnamed{f' at {employer}' if employer else ''}"

    def assess(self, answers: Answers) -> Result:
        jobs = self._jobs(higher=False)
        result = self._result(jobs)
        if not any(repeat.differences for job in jobs for repeat in job.repeats):
            return result
        other = self._result(self._jobs(higher=True)).fields
        if other["jobs"] == result.fields["jobs"]:
            return result
        changed = {name: value for name, value in other.items() if value != result.fields[name]}
        meaning = "The higher of the conflicting stubs is the right one"
        return replace(
            result, alternatives=(Alternative(None, Answer("higher"), meaning, changed),)
        )

    def _jobs(self, *, higher: bool) -> list[Job]:
        return [
            job_of(group.name, group.papers, higher=higher) for group in self.borrower.employers
        ]

    def _result(self, jobs: Sequence[Job]) -> Result:
        incomes = job_incomes(jobs, self.as_at, self.rules)
        lines = [line for income in incomes for line in income.lines]
        monthly = total(i.monthly for i in incomes) if _is_known(incomes) else None
        missing = _merged([*self._no_stub(incomes), *(m for line in lines for m in line.missing)])
        left_out = total(line.left_out for line in lines)
        on_stubs = [
            (s.id, stub_findings(s, self.rules.integrity)) for job in jobs for s in job.stubs
        ]
        own = [
            *(finding for line in lines for finding in line.findings),
            *(f for job in jobs for f in sequence_findings(job.stubs, job.repeats)),
            *(f for job in jobs for f in year_findings(job, self.rules)),
            *self._about_loan(jobs, incomes),
        ]
        findings = [*own, *map(_as_finding, missing), *_about_stubs(on_stubs)]
        causes = [*own, *(finding for _, found in on_stubs for finding in found)]
        evidence = tuple(dict.fromkeys(e for line in lines if line.monthly for e in line.evidence))
        return Result(
            check="income",
            kind="borrower",
            id=self._name,
            key=self.key,
            sources=tuple(dict.fromkeys(map(source_of, self.borrower.papers))),
            headline=headline(_outcome(monthly, left_out, missing), causes),
            as_at=self.as_at,
            rulebook=self.rules.stamp,
            fields={
                "qualifying_monthly_income": monthly,
                "missing_documents": [_described(paper) for paper in missing],
                "jobs": [_job_fields(income) for income in incomes],
            },
            evidence={"qualifying_monthly_income": evidence} if evidence else {},
            working={
                "qualifying_monthly_income": _sum_working(incomes),
                "missing_documents": f"what {self.rules.name} asks for, less what was given",
                "jobs": "each employer with a stub in the latest year",
            },
            findings=tuple(sorted(findings, key=lambda finding: finding.severity != "action")),
            sections=tuple(worksheet(incomes, jobs, missing)),
            at_stake=left_out or None,
        )

    def _no_stub(self, incomes: Sequence[JobIncome]) -> Iterator[Missing]:
        if not incomes:
            why = "a W-2 alone shows no current income"
            yield Missing("A recent pay stub", why, self.rules.papers.guide)

    def _about_loan(self, jobs: Sequence[Job], incomes: Sequence[JobIncome]) -> Iterator[Finding]:
        borrower, guide = self.borrower, self.rules.papers.guide
        for name in borrower.namesakes:
            message = (
                f'"{name}" may be {self._name}; their papers are kept apart. Under [names], '
                f'--map joins them with "{name}" = "{self._name}", '
                f'or parts them with "{name}" = "{name}".'
            )
            yield Finding("name_in_doubt", None, "action", message)
        rows = [paper.evidence for paper in borrower.papers if isinstance(paper, BadRow)]
        if unread := [*map(file_name, borrower.unread), *(file_name(row.place) for row in rows)]:
            message = f"{listed(unread)} could not be read, and may bear on this income."
            yield Finding("paper_unreadable", None, "action", message, tuple(rows))
        held = [income.job for income in incomes]
        named = {group.name for group in borrower.employers}
        former = [job.employer for job in jobs if job not in held and job.employer in named]
        if held and former:
            message = (
                f"{listed(former)}: no stub from this year, so it is taken as an earlier job and "
                "adds no income. If it is another name for a present employer, --map can say so."
            )
            yield Finding("former_job", None, "info", message)
        if self.as_at is None:
            message = "The age of the stubs is not checked: --as-at gives the application date."
            yield Finding("age_not_checked", guide, "info", message)


def _about_stubs(on_stubs: Iterable[tuple[str, Sequence[Finding]]]) -> Iterator[Finding]:
    """A worksheet is no sounder than its stubs. Each has its own result, with the details."""
    flagged = [f"{id} ({'; '.join(why)})" for id, found in on_stubs if (why := reasons(found))]
    if flagged:
        message = f"The worksheet rests on stubs with findings of their own: {listed(flagged)}."
        yield Finding("stub_findings", None, "action", message)


def _commonest(names: Iterable[str]) -> str:
    ordered = sorted(names)
    return max(ordered, key=ordered.count, default="")


def _is_known(incomes: Sequence[JobIncome]) -> bool:
    """A job whose pay is unknown must not read as a job that pays nothing."""
    amounts = [income.monthly for income in incomes]
    return any(amounts) or (bool(amounts) and None not in amounts)


def _merged(missing: Sequence[Missing]) -> list[Missing]:
    """One entry for each paper, however many lines want it. The most valuable comes first."""
    merged = []
    for paper in dict.fromkeys(entry.paper for entry in missing):
        alike = [entry for entry in missing if entry.paper == paper]
        why = "; ".join(dict.fromkeys(entry.why for entry in alike))
        merged.append(alike[0]._replace(why=why, could_add=total(e.could_add for e in alike)))
    return sorted(merged, key=lambda entry: -entry.could_add)


def _described(missing: Missing) -> str:
    worth = f" (could add about {missing.could_add:,} a month)" if missing.could_add else ""
    return missing.paper + worth


def _as_finding(missing: Missing) -> Finding:
    why = missing.why[0].upper() + missing.why[1:]
    message = f"Missing: {_described(missing).removesuffix('.')}. {why}."
    return Finding("missing_document", missing.guide, "action", message, missing.evidence)


def _job_fields(income: JobIncome) -> dict[str, Value]:
    employer = next(filter(None, (value_of(s.stub.employer_name) for s in income.job.stubs)), None)
    fields: dict[str, Value] = {"employer_name": employer and income.job.employer}
    for name in (*_OWN_FIELD, "other"):
        kinds = (name,) if name in _OWN_FIELD else ("tips", "other")
        amounts = [line.monthly for line in income.lines if line.kind in kinds]
        fields[f"monthly_{name}"] = None if None in amounts else total(amounts)
    return fields


def _sum_working(incomes: Sequence[JobIncome]) -> str:
    parts = [f"{x.monthly:,} {x.kind}" for i in incomes if i.monthly for x in i.lines if x.monthly]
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
