"""The tables that a reviewer sees beneath a result."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from decimal import Decimal

from tieout.checks.filing.records import (
    DETAIL_CODES,
    SPOKEN,
    Identification,
    Transaction,
    quotes_of,
    total_of,
)
from tieout.checks.filing.rulebook import FilingRules, FilingRun
from tieout.checks.filing.rules.comparison import DraftAgainstLog
from tieout.checks.filing.rules.subtotals import drafted_by_code
from tieout.core.money import from_units
from tieout.core.results import Row, Section

_TERMS_SHOWN = 12


def amount_of(cents: int | None) -> Decimal | None:
    return None if cents is None else from_units(cents)


def sum_of(entries: Sequence[Transaction]) -> str:
    """The working of a total: "3150.00 + 5000.00 = 8150.00"."""
    if not entries:
        return "no row counts"
    terms = ["unknown" if e.cents is None else str(from_units(e.cents)) for e in entries]
    added = " + ".join(terms) if len(terms) <= _TERMS_SHOWN else f"the sum of {len(terms)} rows"
    if len(terms) == 1 or "unknown" in terms:
        return added
    return f"{added} = {from_units(total_of(entries))}"


def how_it_counts(entry: Transaction) -> str:
    directions = entry.treatment.directions
    if not directions:
        return f"no: {entry.treatment.reason}"
    return "both ways" if len(directions) > 1 else SPOKEN[directions[0]]


def day_note(day: date, entries: Sequence[Transaction], rules: FilingRules) -> str:
    """The day's hours, and the rule behind each type among its rows."""
    types = (entry.treatment.type for entry in entries)
    cited = {name: rules.types[name].rule for name in types if name in rules.types}
    citations = "; ".join(f"{name}, {rule}" for name, rule in cited.items() if rule)
    return f"The gaming day runs {rules.clock.span(day)}." + (citations and f" Rules: {citations}.")


def log_section(
    entries: Sequence[Transaction], note: str, verdict: Callable[[Transaction], str] = how_it_counts
) -> Section:
    """The table of the rows. The patron column is left out where every row has the same one."""
    people = [" for ".join(filter(None, (e.holders.by, e.holders.on_behalf))) for e in entries]
    several = len(set(people)) > 1 or any(entry.holders.on_behalf for entry in entries)
    rows = tuple(
        Row(
            (
                entry.id,
                f"{entry.at:%m-%d %H:%M}" if entry.at else None,
                *[who] * several,
                entry.type,
                amount_of(entry.cents),
                verdict(entry) + ("?" if entry.treatment.doubt or entry.provisos else ""),
            ),
            tuple(entry.evidence),
        )
        for entry, who in zip(entries, people, strict=True)
    )
    columns = ("Transaction", "Time", *["Patron"] * several, "Type", "Amount", "Counts")
    return Section(title="Log", columns=columns, rows=rows, note=note)


def comparison_sections(compared: DraftAgainstLog) -> Iterator[Section]:
    def verdict(entry: Transaction) -> str:
        reason = compared.why_not(entry)
        return (
            f"no: {'other day' if reason.startswith('gaming day') else reason}" if reason else "yes"
        )

    if compared.entries:
        note = day_note(compared.day, compared.entries, compared.rules)
        yield log_section(compared.entries, note, verdict)
    if lines := compared.draft.lines:
        rows = tuple(Row((ln.id, ln.type, amount_of(ln.cents)), ln.evidence) for ln in lines)
        yield Section("On the draft", ("Transaction", "Type", "Amount"), rows)
    if compared.draft.subtotals:
        yield _subtotals(compared)


def _subtotals(compared: DraftAgainstLog) -> Section:
    drafted, logged = drafted_by_code(compared), compared.by_code(compared.counted)
    rows = []
    for code in dict.fromkeys((*drafted, *logged)):
        entries = logged.get(code, [])
        stated = [subtotal for subtotal in compared.draft.subtotals if subtotal.code == code]
        ours, theirs = total_of(entries), drafted[code or 0]
        name = "any code" if code is None else f"{code} {DETAIL_CODES[compared.direction][code]}"
        cells = (name, from_units(ours), from_units(theirs), from_units(theirs - ours))
        rows.append(Row(cells, quotes_of((*stated, *entries))))
    return Section("By FinCEN detail code", ("Code", "Log", "Draft", "Difference"), tuple(rows))


def identification_working(identification: Identification, rules: FilingRules) -> str:
    words = {True: "present", False: "missing", None: "not checked"}
    groups: dict[str, list[str]] = {}
    for element in rules.identification:
        groups.setdefault(words[identification.stated.get(element)], []).append(element)
    if not identification.dated:
        groups.setdefault(words[None], []).append("age of the identification")
    return "; ".join(f"{state}: {', '.join(elements)}" for state, elements in groups.items())


def deadline_working(rules: FilingRules) -> str:
    if rules.filing_days is None:
        return "the rulebook sets no deadline"
    return f"the gaming day + {rules.filing_days} days"


def settings_section(run: FilingRun) -> Section:
    logs = ((f"log {source}", period) for source, period in run.periods)
    rows = tuple(Row(pair) for pair in (*run.rules.house_settings.items(), *logs))
    return Section("House settings", ("Setting", "Value"), rows)
