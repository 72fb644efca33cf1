"""Asks about a row that was taken for cash, where another log has it as a wire or a check."""

from collections.abc import Hashable
from datetime import timedelta
from itertools import compress, count

from tieout.checks.filing.read.treatment import RowKind
from tieout.checks.filing.records import DIRECTIONS, Ask, Proviso
from tieout.checks.filing.rulebook import FilingRules
from tieout.checks.filing.subjects.ledger import Ledger
from tieout.core.evidence import file_name

_BY_PAPER = ("by wire", "by check")


def doubt_wires_taken_for_cash(ledger: Ledger, rules: FilingRules) -> None:
    """Pair each wire or check with a like row of the same patron, day, amount and direction."""
    if len(ledger.logs) == 1 or all(log.has_tender_column for log in ledger.logs):
        return
    wires = ledger.rows_of({kind for kind in ledger.kinds if _paper_of(kind)})
    cash: dict[Hashable, list[int]] = {_key(ledger, wire): [] for wire in wires}
    amounts = {ledger.cents[wire] for wire in wires} - {None}
    for row in compress(count(), map(amounts.__contains__, ledger.cents)) if wires else ():
        if ledger.treatment[row].directions and _key(ledger, row) in cash:
            cash[_key(ledger, row)].append(row)
    for wire in (wire for wire in wires if wire not in ledger.repeats):
        rows = cash[_key(ledger, wire)]
        # An equal row that is stated to be cash, or stands beside the wire, is no wire itself.
        logs = set(map(ledger.log_of, rows))
        if ledger.log_of(wire) in logs or any(ledger.logs[n].has_tender_column for n in logs):
            continue
        if alike := [row for row in rows if _may_be_the_wire(ledger, rules, row, wire)]:
            nearest = min(alike, key=lambda row: (_time_between(ledger, row, wire), row))
            rows.remove(nearest)
            _ask(ledger, nearest, wire)


def _paper_of(kind: RowKind) -> str:
    """The word "wire" or "check" for a kind of row that was paid so; otherwise empty."""
    treatment = kind.treatment
    if treatment.type in ("wire_received", "wire_sent") and treatment.reason == "not cash":
        return "wire"
    return treatment.reason.removeprefix("by ") if treatment.reason in _BY_PAPER else ""


def _key(ledger: Ledger, row: int) -> Hashable:
    return ledger.holders[row].people, ledger.day[row], ledger.cents[row], ledger.kind[row].ways


def _may_be_the_wire(ledger: Ledger, rules: FilingRules, row: int, wire: int) -> bool:
    """Whether the row does not say cash, and has a type that a wire may have."""
    kind, name = ledger.kind[row], ledger.treatment[row].type
    is_like = name in (ledger.kind[wire].live.type, *DIRECTIONS)
    is_like = is_like or (name in rules.types and rules.types[name].often_not_cash)
    says_cash = name not in DIRECTIONS and "cash" in kind.label.lower()
    return is_like and not says_cash and row not in ledger.repeats


def _time_between(ledger: Ledger, row: int, other: int) -> timedelta:
    at, then = ledger.at[row], ledger.at[other]
    return abs(at - then) if at and then else timedelta.max


def _ask(ledger: Ledger, row: int, wire: int) -> None:
    paper, source = _paper_of(ledger.kind[wire]), ledger.logs[ledger.log_of(wire)].table.place()
    subject = ledger.full_label(row)
    ask = Ask(
        kind="overlap",
        subject=subject,
        note=f"{subject} has no tender, and {file_name(source)} has a {paper} of that amount.",
        meanings=(
            ("two_logs", f"{subject} was cash, apart from the {paper}"),
            ("one_log", f"{subject} is that {paper}"),
        ),
    )
    ledger.add_proviso(row, Proviso(ask, ("two_logs",), f"by {paper}"))
