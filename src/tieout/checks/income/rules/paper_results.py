"""The results for papers that are not stubs: verifications, and papers of other income."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from tieout.checks.income.amounts import difference, total
from tieout.checks.income.records import (
    Cited,
    EarningClass,
    OtherIncome,
    Verification,
    VerifiedYear,
)
from tieout.checks.income.rules.integrity.details import pages_not_read
from tieout.checks.income.rules.reasons import headline
from tieout.checks.income.statement import evidence_of, stem_of, value_of
from tieout.core.evidence import Evidence, file_name
from tieout.core.results import Finding, Result, Row, RulebookStamp, Section, Value
from tieout.core.words import capitalised, fold, listed

VERIFIED_FIELDS = ("employee_name", "employer_name", "as_of", "hire_date", "rate", "rate_per")
_IN_WORDS = {"rate_per": "rate's unit", "years": "pay by year"}
_KINDS: tuple[EarningClass, ...] = ("base", "overtime", "commission", "bonus", "other")


def verification_key(paper: Verification) -> str:
    names = (fold(value_of(name) or "") for name in (paper.employee_name, paper.employer_name))
    subject = [*names, str(value_of(paper.as_of) or "")]
    subject += [] if subject[0] else [fold(stem_of(paper.source))]
    return f"income:verification:{'/'.join(subject)}"


def verification_result(
    paper: Verification, key: str, rulebook: RulebookStamp, as_at: date | None
) -> Result:
    read: dict[str, Cited[Any] | None] = {name: getattr(paper, name) for name in VERIFIED_FIELDS}
    read |= {"employment_status": paper.status, "ended_on": paper.ended_on}
    read |= {"pay_frequency": paper.frequency, "weekly_hours": paper.weekly_hours}
    read["paid_through"] = paper.years[0].through if paper.years else None
    fields: dict[str, Value] = {name: value_of(cited) for name, cited in read.items()}
    fields["years"] = [{"year": row.year, **_figures(row)} for row in paper.years]
    evidence = {name: found for name, cited in read.items() if (found := evidence_of(cited))}
    evidence |= (
        {"years": tuple(e for row in paper.years for e in _quotes(row))} if paper.years else {}
    )
    findings = (*_sums(paper), *_gaps(paper))
    employee, employer = value_of(paper.employee_name), value_of(paper.employer_name)
    return Result(
        check="income",
        kind="verification",
        id=f"{stem_of(paper.source)}: {employer}" if employer else stem_of(paper.source),
        key=key,
        sources=(paper.source,),
        headline=headline(
            f"{employee or 'No name'}: verified by {employer or 'an unnamed employer'}", findings
        ),
        as_at=as_at,
        rulebook=rulebook,
        fields=fields,
        evidence=evidence,
        working=dict(_working(paper, read)),
        findings=findings,
        sections=tuple(_sections(paper)),
        correctable=VERIFIED_FIELDS,
    )


def _figures(row: VerifiedYear) -> dict[str, Any]:
    return {**{kind: value_of(row.pay.get(kind)) for kind in _KINDS}, "total": value_of(row.total)}


def _quotes(row: VerifiedYear) -> tuple[Evidence, ...]:
    return tuple(dict.fromkeys((*row.year_evidence, *evidence_of(*row.pay.values(), row.total))))


def _sums(paper: Verification) -> Iterator[Finding]:
    for row in paper.years:
        if row.total and not row.adds_up and "years" not in paper.doubts:
            parts = total(part.value for part in row.pay.values())
            message = (
                f"The pay for {paper.year_of(row) or 'one year'} adds up to {parts:,}, but its "
                f"total is given as {row.total.value:,}: {difference(row.total.value, parts)}."
            )
            yield Finding("parts_to_total", None, "action", message, _quotes(row))


def _gaps(paper: Verification) -> Iterator[Finding]:
    """Reports what is in doubt, mended or not stated on a verification."""
    for name, why in paper.doubts.items():
        if name != "pages":
            what = _IN_WORDS.get(name, name.replace("_", " "))
            yield Finding("figure_in_doubt", None, "action", f"The {what} is in doubt: {why}.")
    yield from pages_not_read(paper)
    for label, working in paper.repairs.items():
        if label != "rate_per":
            yield Finding("figure_mended", None, "info", f"{label}: {working}.")
    if (
        "years" in paper.unconfirmed
        and "years" not in paper.doubts
        and all(y.adds_up for y in paper.years)
    ):
        message = "OCR read the pay by year, and no total bears it out. Compare it with the page."
        yield Finding("figure_unconfirmed", None, "action", message)
    needed = {"employee": paper.employee_name, "employer": paper.employer_name, "date": paper.as_of}
    if absent := [what for what, cited in needed.items() if cited is None]:
        message = (
            "A verification should give its employee, employer and date. "
            f"No {listed(absent, 'or')} was found on this one."
        )
        yield Finding("verification_incomplete", None, "action", message)
    if not paper.years:
        message = "No pay by year was found on it, so it confirms the job and not its income."
        yield Finding("pay_not_verified", None, "action" if paper.has_amounts else "info", message)


def _working(paper: Verification, read: dict[str, Cited[Any] | None]) -> Iterator[tuple[str, str]]:
    yield from ((name, f"in doubt: {why}") for name, why in paper.doubts.items() if name in read)
    yield from ((name, how) for name, how in paper.repairs.items() if name in read)
    yield from ((name, "read by OCR; nothing bears it out") for name in sorted(paper.unconfirmed))
    yield from ((name, "corrected by a person") for name in sorted(paper.corrected))


def _sections(paper: Verification) -> Iterator[Section]:
    if paper.years:
        rows = tuple(
            Row((_year_shown(paper, row), *_figures(row).values()), _quotes(row))
            for row in paper.years
        )
        yield Section("Pay by year", ("Year", *map(str.title, _KINDS), "Total"), rows)
    if paper.entitlements:
        rows = tuple(
            Row((line.label, line.current), (line.evidence,)) for line in paper.entitlements
        )
        yield Section("Military pay", ("Line", "A month"), rows)


def _year_shown(paper: Verification, row: VerifiedYear) -> str:
    year = str(paper.year_of(row) or "not stated") + ("" if row.year else " (by its place)")
    return f"{year}, to {row.through.value}" if row.through else year


def other_income_result(paper: OtherIncome, rulebook: RulebookStamp, as_at: date | None) -> Result:
    what, whose = capitalised(paper.paper), value_of(paper.employee_name)
    message = f"{what} shows income that tieout does not work out. Work it out by hand."
    finding = Finding("income_not_worked_out", None, "action", message, (paper.evidence,))
    place = [fold(file_name(paper.source)), *map(str, paper.pages[:1])]
    return Result(
        check="income",
        kind="other_income",
        id=stem_of(paper.source),
        key=f"income:other_income:{'/'.join((fold(whose or ''), *place))}",
        sources=(paper.source,),
        headline=f"{what}{f' for {whose}' if whose else ''}; its income is not worked out",
        as_at=as_at,
        rulebook=rulebook,
        fields={"paper": paper.paper, "employee_name": whose},
        evidence={
            "paper": (paper.evidence,),
            **({"employee_name": evidence_of(paper.employee_name)} if whose else {}),
        },
        findings=(finding, *pages_not_read(paper)),
    )
