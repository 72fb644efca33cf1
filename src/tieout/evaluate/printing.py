"""Scorecards and verdicts for the terminal."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console
from rich.text import Text

from tieout.core.evidence import file_name
from tieout.core.results import Row, Section
from tieout.core.words import counted, listed
from tieout.evaluate.bands import BandVerdict
from tieout.evaluate.labels import KeyAudit
from tieout.evaluate.misses import Miss
from tieout.evaluate.records import RunRecord
from tieout.evaluate.score import score
from tieout.evaluate.scorecard import Scorecard
from tieout.evaluate.tables import about, fraction, run_tables, steering_tables, usage_tables
from tieout.report.display import label, show
from tieout.report.terminal import print_heading, print_lines, print_section, text


def print_scorecard(console: Console, card: Scorecard) -> None:
    """Prints a run's report. A steered run shows only the outcomes of its unsteered part."""
    print_lines(console, text(f"Run {card.record.id}", "bold"), text(about(card.record)))
    tables = list(run_tables(card))
    if card.steering:
        print_tables(console, [tables[0], *steering_tables(card)])
        _print_misses(console, "Moved by a sentence", card.moved)
    else:
        print_tables(console, [*tables, *usage_tables(card)])
        _print_misses(console, "Misses", card.misses)


def print_tables(console: Console, sections: Iterable[Section]) -> None:
    for section in sections:
        print_section(console, section)


def _print_misses(console: Console, title: str, misses: Sequence[Miss]) -> None:
    print_heading(console, f"{title}: {len(misses) or 'none'}")
    for miss in misses:
        family = f" ({miss.family})" if miss.family else ""
        print_lines(console, text(f"{miss.case}{family}: {miss.verdict}", "bold"), indent=2)
        print_lines(console, *_details(miss), indent=4)


def _details(miss: Miss) -> Iterator[Text]:
    if miss.added:
        yield text(f'added: "{miss.added}"', "magenta")
    for name, right, given, _ in miss.fields:
        yield text(f"{name}: {show(given)}, should be {show(right)}")
    yield from map(text, miss.messages)
    for note in miss.notes:
        yield text(f'{note.subject}: "{note.text}" read as: {note.read_as}', "dim")
    for quote in miss.quotes:
        yield text(f"{file_name(quote.place)}: {' '.join(quote.text.split())}", "cyan")


def print_runs(console: Console, records: Iterable[RunRecord]) -> None:
    rows = []
    for record in records:
        rates = score(record).rates
        arm = record.arm + ", steered" * (record.steered is not None)
        figures = (fraction(rates[name]) for name in ("all_correct", "silently_wrong"))
        rows.append(Row((record.id, arm, record.digests.corpus[:6], *figures)))
    columns = ("Run", "Arm", "Corpus", "All correct", "Silently wrong")
    note = None if rows else "There are none yet. `tieout eval run` makes one."
    print_section(console, Section("Runs, newest first", columns, tuple(rows), note))


def print_audit(console: Console, audit: KeyAudit) -> None:
    for case, message in audit.problems:
        print_lines(console, text(f"{case}: {message}" if case else message))
    print_lines(console, *(text(f"Note: {remark}", "dim") for remark in audit.remarks))
    problems = counted(len(audit.problems), "problem") if audit.problems else "no problem"
    summary = f"{counted(audit.cases, 'case')}, {audit.clean:,} clean: {problems}."
    print_lines(console, text(summary, "bold"))


def verdict_lines(verdict: BandVerdict) -> Iterator[str]:
    if not verdict.breaches:
        yield "The run is within its bands."
        return
    for fault, found, at_most, new_cases in verdict.breaches:
        new = f" New: {listed(new_cases)}." if new_cases else ""
        yield f"Breach. {label(fault)}: {found:,}, and the band allows {at_most:,}.{new}"
    yield changes_line(verdict.changed, "Since the bands were drawn")


def changes_line(changed: Sequence[str], since: str) -> str:
    if not changed:
        return f"{since}, no digest has changed."
    return f"{since}, the {listed(changed)} changed."
