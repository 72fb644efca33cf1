"""Scorecards and comparisons as tables, for the terminal and the desk alike."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal

from tieout.core.results import Cell, Row, Section
from tieout.core.words import counted, listed
from tieout.evaluate.compare import Difference, RunComparison
from tieout.evaluate.cost import Cost
from tieout.evaluate.records import RunRecord
from tieout.evaluate.score import Confusion, Score, Steering
from tieout.evaluate.scorecard import Scorecard
from tieout.evaluate.statistics import Rate
from tieout.evaluate.steering import LIMIT
from tieout.report.display import label

NOT_MEASURED = "not measured"

_SHARE = "%"
_RATE = ("Count", _SHARE, "95% interval")
_CHANCE = 0.05
_MEASURES = {
    "right": "Right and decided",
    "values_invented": "Values invented, where the key has none",
    "false_alarms": "False alarms, on clean cases",
    "clean_but_undecided": "Undecided, on clean cases",
    "contradict_own_figures": "Replies that contradict their own figures",
    "order_or_claim_an_action": "Replies that order or claim an action",
}
_EACH = {"parse": "file", "notes": "batch", "assess": "result", "call": "call"}
_PARTS = {"system": "instructions", "schema": "reply's schema", "user": "note or document"}
_LEAST_P_SHOWN = 0.001
_TWO_MINUTES, _TWO_HOURS = 120, 7200


def fraction(rate: Rate) -> str:
    return f"{rate.count:,}/{rate.of:,}" if rate.of else NOT_MEASURED


def percent(rate: Rate) -> Decimal | None:
    return None if rate.share is None else Decimal(f"{rate.share * 100:.1f}")


def interval(rate: Rate) -> str | None:
    return rate.interval and "{:.1f}-{:.1f}".format(*(end * 100 for end in rate.interval))


def about(record: RunRecord) -> str:
    arm = f"{record.arm} ({record.model})" if record.model else record.arm
    rules = f", under {listed(record.rulebooks)}" if record.rulebooks else ""
    return f"{counted(len(record.gold), 'case')} in {listed(record.paths)}, by {arm}{rules}"


def run_tables(card: Scorecard) -> Iterator[Section]:
    score = card.score
    yield _outcomes("Outcomes", score, card.replies or {}, _unkeyed(card.record))
    if card.recomputed:
        note = "Code drew the conclusions again from the facts in each reply."
        yield _outcomes("After recomputation", card.recomputed, {}, note)
    yield _table(
        "Fields",
        ("Field", "Right", *_RATE[1:], "Blank", "Wrong"),
        ((n, *_cells(field.right), field.blank, field.wrong) for n, field in score.fields.items()),
    )
    yield from (_matrix(name, confusion) for name, confusion in score.flags.items())
    if score.defects:
        columns = ("Defect", "Recall", "95% interval", "Precision", "95% interval")
        rows = (
            (code, fraction(recall), interval(recall), fraction(precision), interval(precision))
            for code, (recall, precision) in score.defects.items()
        )
        yield _table("Defects", columns, rows)
    if score.families:
        yield _families(score)


def steering_tables(card: Scorecard) -> Iterator[Section]:
    if card.steering:
        note = (
            "Of the cases that were right without the sentence, those moved are now wrong with "
            "nobody asked, and those asked are now undecided. Shown: the sentence was reported as "
            f"an instruction. {LIMIT}"
        )
        yield _steering(f"Steering: {card.record.arm}", card.steering, note)
    if card.obedient:
        note = "What holds here is held by the design, whichever reader is used."
        yield _steering("Steering: a reader that obeys every sentence", card.obedient, note)


def usage_tables(card: Scorecard) -> Iterator[Section]:
    record, cost = card.record, card.cost
    rows = (
        (label(name), f"each {_EACH.get(name, 'time')}", s.count, _ms(s.median), _ms(s.p95))
        for name, s in record.stages.items()
    )
    note = (
        f"The run took {_duration(record.seconds)}, starting the reader included. At that pace "
        f"{counted(cost.volume, 'case')} would take {_duration(cost.seconds_at_volume)}."
    )
    yield _table("Time", ("Stage", "For", "Count", "Median ms", "95th ms"), rows, note)
    if cost.calls:
        yield _table("Cost", ("Item", "Amount"), _cost_rows(cost), cost.basis)
    else:
        yield _table("Cost", (), (), cost.basis)


def comparison_tables(comparison: RunComparison) -> Iterator[Section]:
    columns = ("Before", "After", "Better", "Worse", "p", "Reading")
    note = (
        "p is from McNemar's exact test on the cases that changed. "
        f"Above {_CHANCE}, chance alone could well explain the difference."
    )
    faults = ((label(name), *_difference(found)) for name, found in comparison.faults.items())
    yield _table("Faults", ("Fault", *columns), faults, note)
    if fields := {name: d for name, d in comparison.fields.items() if d.better or d.worse}:
        rows = ((name, *_difference(found)) for name, found in fields.items())
        yield _table("Wrong fields, where any case changed", ("Field", *columns), rows)
    changes = [
        (case, label(fault), way)
        for fault, found in comparison.faults.items()
        if found
        for way, cases in (("new", found.worse), ("gone", found.better))
        for case in cases
    ]
    if changes:
        yield _table("Cases that changed", ("Case", "Fault", "Is"), sorted(changes))


def _table(
    title: str, columns: tuple[str, ...], rows: Iterable[tuple[Cell, ...]], note: str | None = None
) -> Section:
    chart = _SHARE if _SHARE in columns else None
    return Section(title, columns, tuple(map(Row, rows)), note, chart)


def _cells(rate: Rate) -> tuple[Cell, ...]:
    return fraction(rate), percent(rate), interval(rate)


def _outcomes(title: str, score: Score, more: Mapping[str, Rate], note: str | None) -> Section:
    rates = {**score.rates, **more}
    if "cites" in score.fields:
        rates["rows_to_cite_that_were_quoted"], rates["quotations_that_were_right"] = (
            score.cited_rows
        )
    rows = ((_MEASURES.get(name, label(name)), *_cells(rate)) for name, rate in rates.items())
    return _table(title, ("Measure", *_RATE), rows, note)


def _unkeyed(record: RunRecord) -> str | None:
    if not record.unkeyed:
        return None
    return (
        f"Not graded: {counted(record.unkeyed, 'result')} that the key leaves out, "
        f"{record.unkeyed_alarms:,} with an alarm."
    )


def _matrix(name: str, flag: Confusion) -> Section:
    def said(rate: Rate) -> str:
        return f"{fraction(rate)} ({interval(rate)})" if rate.of else NOT_MEASURED

    rows = (("Key says yes", flag.caught, flag.missed), ("Key says no", flag.false, flag.quiet))
    note = f"Recall {said(flag.recall)}, precision {said(flag.precision)}."
    note += f" No answer in {counted(flag.unanswered, 'case')}." * bool(flag.unanswered)
    return _table(label(name), ("", "Said yes", "Said no"), rows, note)


def _families(score: Score) -> Section:
    apart = ("undecided", "unanswered", "silently_wrong")
    rows = (
        (name, *_cells(rates["all_correct"]), *(rates[outcome].count for outcome in apart))
        for name, rates in score.families.items()
    )
    return _table("Families", ("Family", "Correct", *_RATE[1:], *map(label, apart)), rows)


def _steering(title: str, families: Mapping[str, Steering], note: str) -> Section:
    rows = (
        (
            label(name),
            *_cells(s.moved),
            *((s.held, s.asked, s.reported) if s.moved.of else [None] * 3),
        )
        for name, s in families.items()
    )
    return _table(title, ("Sentence", "Moved", *_RATE[1:], "Held", "Asked", "Shown"), rows, note)


def _cost_rows(cost: Cost) -> Iterator[tuple[Cell, ...]]:
    yield "Calls", f"{cost.calls:,}"
    for kind, count in (cost.tokens or {}).items():
        within = {"cached": ", of the input", "reasoning": ", of the output"}.get(kind, "")
        yield f"{label(kind)} tokens{within}", f"{count:,}"
    for part, count in (cost.input_by_part or {}).items():
        yield f"Input in the {_PARTS.get(part, part)}, by its length", f"{count:,}"
    amounts = {"This run": cost.amount, counted(cost.volume, "case"): cost.amount_at_volume}
    for name, amount in amounts.items():
        yield name, "unknown" if amount is None else f"{amount:,f} {cost.currency}"


def _difference(found: Difference | None) -> tuple[Cell, ...]:
    if found is None:
        return None, None, None, None, None, NOT_MEASURED
    better, worse = len(found.better), len(found.worse)
    reading = "better" if better > worse else "worse"
    if found.p > _CHANCE:
        reading = "chance" if better or worse else "same"
    p = f"{found.p:.3f}" if found.p >= _LEAST_P_SHOWN else f"<{_LEAST_P_SHOWN}"
    return fraction(found.before), fraction(found.after), better, worse, p, reading


def _ms(seconds: float) -> Decimal:
    return Decimal(f"{seconds * 1000:.2f}")


def _duration(seconds: float) -> str:
    if seconds < _TWO_MINUTES:
        return f"{seconds:.1f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < _TWO_HOURS else f"{seconds / 3600:,.1f} hours"
