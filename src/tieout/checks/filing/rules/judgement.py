"""The steps by which a draft is judged, whatever form it came in."""

from collections.abc import Iterator, Sequence

from tieout.checks.filing.records import (
    DIRECTIONS,
    SPOKEN,
    Draft,
    Identification,
    Quotes,
    Transaction,
    quotes_of,
    total_of,
)
from tieout.checks.filing.rulebook import DEFECTS, FilingRules, FilingRun
from tieout.checks.filing.rules.causes import explain_excess, infer_cause
from tieout.checks.filing.rules.comparison import Cause, DraftAgainstLog, of_records
from tieout.checks.filing.rules.findings import (
    flaws_of,
    identification_findings,
    missing_elements,
    row_findings,
)
from tieout.checks.filing.rules.life import MULTIPLE_BOX, deadline_findings
from tieout.checks.filing.rules.lines import DraftLines
from tieout.checks.filing.rules.subtotals import miscoded_subtotals
from tieout.core.records import Record
from tieout.core.results import Finding
from tieout.core.words import counted, listed
from tieout.intake.formats import id_key

# Beside the rulebook's defects, these change what would be filed. D15 and D29 are FinCEN's.
_ALSO_RECOMPUTE = frozenset(
    (
        *("total_unsupported", "entry_not_in_log", "entry_amount_differs", "entry_repeated"),
        *("lines_do_not_add", "D15", "D29"),
    )
)


class Reported(Record):
    """Whose report it is, and what the logs hold for them."""

    named: tuple[str, ...]
    """The records whose cash the draft reports."""
    linked: tuple[str, ...]
    """The other records of the same people."""
    link_evidence: Quotes
    identification: Identification
    entries: Sequence[Transaction] = ()
    obstacle: str | None = None
    """Why the logs cannot give a total, such as a day that they do not cover."""
    remarks: tuple[Finding, ...] = ()
    name: str | None = None
    """The person's name, as the patron list or the logs give it."""


class Judgement(Record):
    """What was found of one draft, before it is worded as a result."""

    compared: DraftAgainstLog | None
    """None where the draft lacks a day, a direction, a patron or a log."""
    total: int | None
    """The log's total in cents; None where a row's amount or day is unknown."""
    window: str | None
    includes_linked: str | None
    miscoded: Sequence[str]
    """The labels of the rows that stand under a wrong code."""
    findings: tuple[Finding, ...]

    @property
    def defects(self) -> list[str]:
        return sorted({finding.code for finding in self.findings if finding.code in DEFECTS})

    def recompute_for(self, rules: FilingRules) -> list[str]:
        """The codes of the findings that change what would be filed."""
        codes = {finding.code: None for finding in self.findings}
        return [code for code in codes if code in rules.recompute or code in _ALSO_RECOMPUTE]


def judge(
    draft: Draft, subject: Reported, entries: Sequence[Transaction], run: FilingRun
) -> Judgement:
    rules = run.rules
    compared = compare(draft, subject, entries, run)
    remarks = (*draft.faults, *subject.remarks)
    if compared is None:
        findings = (_cannot_compare(draft, subject, rules), *remarks)
        findings += (*deadline_findings(draft, run.as_at, rules),)
        includes = None if subject.linked else "not_applicable"
        return Judgement(
            compared=None,
            total=None,
            window=draft.window,
            includes_linked=includes,
            miscoded=(),
            findings=findings,
        )

    listing = None if draft.lines is None else DraftLines(compared, draft.lines)
    unknown = [e for e in compared.cash if e.flaw and e.day in (compared.day, None)]
    stop = _reason_to_stop(compared, unknown)
    if stop:
        cause = Cause((stop,), includes_linked=listing.includes_linked if listing else None)
    else:
        cause = listing.cause() if listing else infer_cause(compared)
    miscoded, miscodes = listing.miscodes() if listing else ([], [])
    if draft.subtotals and not stop:
        miscoded, miscodes = miscoded_subtotals(compared, cause.basis or compared.counted)

    findings = cause.findings
    if draft.boxes and not findings:
        remarks += (*_box_findings(compared),)
    if not stop:
        findings += (*identification_findings(subject.identification, draft.day, rules), *miscodes)
        # The gap now stands among the defects, and need not be said twice.
        if remarks and missing_elements(subject.identification, rules):
            remarks = tuple(r for r in remarks if r.code != "identification_unknown")
    if unknown or compared.total > rules.limit or draft.life.corrects:
        remarks += (*deadline_findings(draft, run.as_at, rules),)
    elif draft.life.status == "deleted":
        message = "The report was deleted, and the log's total is not above the threshold."
        findings, remarks = (rules.finding("report_deleted", message, severity="info"),), ()
    return Judgement(
        compared=compared,
        total=None if unknown else compared.total,
        window=draft.window or cause.window,
        includes_linked=_inclusion(compared, cause),
        miscoded=miscoded,
        findings=(*findings, *remarks, *row_findings(compared.counted, rules)),
    )


def compare(
    draft: Draft, subject: Reported, entries: Sequence[Transaction], run: FilingRun
) -> DraftAgainstLog | None:
    if draft.day is None or draft.direction is None or subject.obstacle or not subject.named:
        return None
    named, linked = frozenset(map(id_key, subject.named)), frozenset(map(id_key, subject.linked))
    return DraftAgainstLog(
        draft,
        run.rules,
        day=draft.day,
        direction=draft.direction,
        entries=entries,
        named=named,
        linked=linked,
        floored=run.floored,
    )


def _cannot_compare(draft: Draft, subject: Reported, rules: FilingRules) -> Finding:
    needs = {"gaming day": draft.day, "cash in or cash out": draft.direction}
    lacking = [name for name, value in needs.items() if value is None]
    if lacking:
        cause = f"The draft states no {listed(lacking, 'and no')}"
    else:
        cause = subject.obstacle or "The draft names no patron"
    message = f"{cause}, so its total cannot be checked."
    evidence = draft.quotes("gaming_day") or draft.quotes("filing_id")
    return rules.finding("insufficient_information", message, evidence)


def _reason_to_stop(compared: DraftAgainstLog, unknown: Sequence[Transaction]) -> Finding | None:
    """The finding that ends the comparison: an unknown total, or one not above the threshold."""
    draft, rules = compared.draft, compared.rules
    money, way = rules.money, SPOKEN[compared.direction]
    if unknown:
        message = (
            f"{flaws_of(unknown)}, so the day's {way} is unknown. The rows that can be read add up "
            f"to {money(compared.total)}."
        )
        return rules.finding("insufficient_information", message, quotes_of(unknown))
    if draft.cents is None:
        message = f"The draft states no total. The log has {money(compared.total)} {way}."
        return compared.finding("insufficient_information", message, quotes_of(compared.counted))
    # A correction may bring an overstated report down to the threshold or below it.
    if compared.total > rules.limit or (
        draft.life.corrects and compared.gives_draft(compared.counted)
    ):
        return None
    margin = rules.limit - compared.total
    message = f"{compared.gap()} The threshold is crossed only above {money(rules.limit)}, and the "
    message += f"log is {money(margin)} under that." if margin else "log has exactly that."
    rows: Sequence[Transaction] = ()
    if compared.drafted > compared.total and not compared.gives_draft(compared.counted):
        cause, rows = explain_excess(compared)
        message += f" {cause}"
    evidence = quotes_of(dict.fromkeys((*compared.counted, *rows)))
    return compared.finding("threshold_not_crossed", message, evidence)


def _box_findings(compared: DraftAgainstLog) -> Iterator[Finding]:
    """A finding for each wrong "multiple transactions" box (item 3).

    It is for a person with several transactions in a direction that is reported.
    """
    for box in compared.draft.boxes:
        own = [e for e in of_records(compared.own, frozenset(box.records)) if e.day == compared.day]
        cash = {way: [e for e in own if way in e.treatment.directions] for way in DIRECTIONS}
        rows = {way: [e for e in each if (e.cents or 0) > 0] for way, each in cash.items()}
        here = rows[compared.direction]
        is_due = any(rows[way][1:] and total_of(cash[way]) > compared.rules.limit for way in cash)
        is_wrong = len(here) == 1 and not is_due if box.ticked else is_due and len(here) > 1
        if is_wrong:
            message = (
                f'"Multiple transactions" is {"" if box.ticked else "not "}ticked for {box.name}, '
                f"who has {counted(len(here), 'transaction')} of {SPOKEN[compared.direction]} in "
                "the log."
            )
            yield compared.rules.finding(MULTIPLE_BOX, message, box.evidence + quotes_of(here))


def _inclusion(compared: DraftAgainstLog, cause: Cause) -> str | None:
    if not compared.of_linked:
        return "not_applicable"
    included = cause.includes_linked
    if included is None and compared.gives_draft(compared.counted):
        included = True
    return None if included is None else "yes" if included else "no"
