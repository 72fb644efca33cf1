"""What bears on a borrower's income and is not in it: papers unused or in doubt."""

from collections.abc import Iterator, Sequence
from datetime import date

from tieout.checks.income.records import W2, Verification
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.employment import JobIncome
from tieout.checks.income.rules.integrity.details import dated_ahead
from tieout.checks.income.rules.integrity.sequence import follows_on
from tieout.checks.income.rules.job import Job
from tieout.checks.income.statement import Statement, evidence_of
from tieout.checks.income.subjects.people import Borrower, digits_of
from tieout.core.evidence import file_name
from tieout.core.results import Finding
from tieout.core.words import listed

# The figures of a stub that the worksheet uses.
_USED = ("gross_pay", "ytd_gross_pay", "ytd_base_pay", "ytd_overtime_pay", "ytd_bonus_pay")


def about_the_person(borrower: Borrower, name: str) -> Iterator[Finding]:
    """Reports namesakes, and papers that show different social security numbers."""
    for other in borrower.namesakes:
        if other.name == borrower.name:
            message = (
                f"Other papers in the name of {name} ({listed(map(file_name, other.sources[:3]))}) "
                "are kept apart: nothing shows that they are this borrower's, or that they are "
                "not. If they are, put them in one folder. If not, --map parts them under "
                f'[names] with "{name}" = "{name}".'
            )
        else:
            message = (
                f'"{other.name}" may be {name}; their papers are kept apart. Under [names], '
                f'--map joins them with "{other.name}" = "{name}", '
                f'or parts them with "{other.name}" = "{other.name}".'
            )
        yield Finding("name_in_doubt", None, "action", message)
    numbers = {digits.value: digits for paper in borrower.papers if (digits := digits_of(paper))}
    if len(numbers) > 1:
        each = (
            f"{digits} ({listed(file_name(item.source) for item in cited.evidence[:1])})"
            for digits, cited in sorted(numbers.items())
        )
        message = (
            f"One person's papers should show one social security number. Those of {name} end in "
            f"{listed(each)}."
        )
        yield Finding("tax_digits_differ", None, "action", message, evidence_of(*numbers.values()))


def about_other_income(borrower: Borrower) -> Iterator[Finding]:
    if others := borrower.other_income:
        papers = listed(f"{other.paper} ({file_name(other.source)})" for other in others)
        message = f"The total leaves out income that tieout has not worked out: {papers}."
        evidence = tuple(other.evidence for other in others)
        yield Finding("income_not_worked_out", None, "action", message, evidence)


def about_jobs(
    borrower: Borrower, jobs: Sequence[Job], incomes: Sequence[JobIncome]
) -> Iterator[Finding]:
    """Reports former jobs, void stubs, and scanned figures that nothing bears out."""
    held = [income.job for income in incomes]
    named = {group.name for group in borrower.employers}
    former = [job.employer for job in jobs if job not in held and job.employer in named]
    if held and former:
        message = (
            f"{listed(former)}: no stub from this year, so it is taken as an earlier job and "
            "adds no income. If it is another name for a present employer, --map can say so."
        )
        yield Finding("former_job", None, "info", message)
    for job in jobs:
        if job.void:
            message = (
                f"{listed(s.id for s in job.void)}: void or reversed, so no evidence of pay, and "
                "not used."
            )
            evidence = evidence_of(*(s.stub.void or s.stub.gross.current for s in job.void))
            # With no other stub, all that is known of the job is that its pay was cancelled.
            yield Finding("stub_void", None, "info" if job.day else "action", message, evidence)
        yield from _unconfirmed(job)


def _unconfirmed(job: Job) -> Iterator[Finding]:
    """Reports scanned figures that no sum and no other paper bears out."""
    stubs = [s for s in job.stubs if _rests_on_ocr(s, job.stubs)]
    forms: list[W2 | Verification] = [
        *(w2 for w2 in job.w2s if w2.unconfirmed and _is_the_history(w2, job)),
        *(each for each in job.verifications if "years" in each.unconfirmed),
    ]
    unsure = [
        *((s.stub.source, s.stub.unconfirmed.intersection(_USED) - s.corrected) for s in stubs),
        *((form.source, form.unconfirmed) for form in forms),
    ]
    if unsure:
        figures = (
            f"{listed(name.replace('_', ' ') for name in sorted(names))} in {file_name(source)}"
            for source, names in unsure
        )
        message = (
            "These were read by OCR, and no sum or other paper bears them out: "
            f"{'; '.join(figures)}. Compare them with the page."
        )
        yield Finding("ocr_unconfirmed", None, "action", message)


def _rests_on_ocr(statement: Statement, stubs: Sequence[Statement]) -> bool:
    unsure = statement.stub.unconfirmed.intersection(_USED) - statement.corrected
    runs_on = any(follows_on(each, statement) for each in stubs if each is not statement)
    return bool(unsure - {"gross_pay", "ytd_gross_pay"} if runs_on else unsure)


def _is_the_history(w2: W2, job: Job) -> bool:
    """Whether an unconfirmed W-2 is the only paper for its year."""
    year = w2.year.value if w2.year else 0
    box = "medicare_wages" if w2.medicare_wages else "wages"
    compared = job.year_end_stub(year) or job.stated_year(year)
    return box in w2.unconfirmed and job.day is not None and not compared


def about_dates(
    incomes: Sequence[JobIncome], as_at: date | None, today: date, rules: AgencyRulebook
) -> Iterator[Finding]:
    """Reports a stub that is dated ahead, and that no application date was given."""
    for income in incomes:
        if latest := income.job.latest:
            yield from dated_ahead(
                latest, as_at or today, "the application date" if as_at else "today"
            )
    if as_at is None:
        message = "The age of the stubs is not checked: --as-at gives the application date."
        yield Finding("age_not_checked", rules.papers.guide, "info", message)
