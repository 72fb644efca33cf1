"""`tieout eval`."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tieout.cli import options as shared
from tieout.cli.progress import ProgressBar, say
from tieout.core.errors import UsageError
from tieout.evaluate import printing, records
from tieout.evaluate.bands import FEWEST_RUNS, draw_bands, hold_to, load_bands, write_bands
from tieout.evaluate.baselines import BASELINES, open_arm
from tieout.evaluate.compare import compare as compare_runs
from tieout.evaluate.corpus import open_corpus
from tieout.evaluate.cost import DEFAULT_VOLUME, SHIPPED_RATES, load_rates
from tieout.evaluate.gold import load_gold
from tieout.evaluate.labels import FEWEST_CLEAN, audit
from tieout.evaluate.measuring import measure, with_key
from tieout.evaluate.scorecard import Scorecard, as_json, scorecard
from tieout.evaluate.tables import comparison_tables
from tieout.readers import DEFAULT_READER
from tieout.report.terminal import open_console, print_lines, text

app = typer.Typer(no_args_is_help=True)

_MOST_LISTED = 50
_STATUSES = "Exit status: 2 a wrong call, key or setting; 3 a band was breached; otherwise 0."
_RUN = "An id from `tieout eval list`, either end of one, a record's file, or last."

Gold = Annotated[Path, Option(metavar="FILE", help="The key: a line of JSON for each case.")]
Format = Annotated[str, Option("--format", "-f", metavar="table|json")]
BandsFile = Annotated[
    Path | None, Option("--bands", metavar="FILE", help="Exit with 3 if a band is breached.")
]
Rates = Annotated[Path | None, Option(metavar="FILE", help="Your own rate card.")]
Volume = Annotated[
    int, Option(metavar="N", min=1, help="Project the cost and time to this many cases.")
]


@app.callback()
def evaluate() -> None:
    """Measure accuracy, false alarms, steering and cost against a key."""


@app.command()
def labels(
    paths: shared.Paths,
    gold: Gold,
    min_clean: Annotated[
        int, Option(metavar="N", min=0, help="The fewest clean cases that will do.")
    ] = FEWEST_CLEAN,
    format: Format = "table",
    rulebook: shared.Rulebooks = None,
    settings: shared.Settings = None,
    as_at: shared.AsAt = None,
    covers: shared.Covers = None,
    map_file: shared.MapFile = None,
    date_order: shared.DateOrder = None,
    decimal_mark: shared.DecimalMark = None,
    password: shared.Passwords = None,
) -> None:
    """Check a key before it is used. Exits with 1 if it has a problem."""
    as_text = _is_table(format)
    options = shared.options_from(
        rulebook, settings, as_at, covers, map_file, date_order, decimal_mark, password
    )
    found = audit(open_corpus(paths, gold, options), min_clean)
    if as_text:
        printing.print_audit(open_console(), found)
    else:
        _print_json(as_json(found))
    raise typer.Exit(1 if found.problems else 0)


@app.command("steer", help=f"Add one sentence to each case, and see what it moves.\n\n{_STATUSES}")
@app.command("run", help=f"Check the documents, and grade the results.\n\n{_STATUSES}")
def run(
    context: typer.Context,
    paths: shared.Paths,
    gold: Gold,
    reader: Annotated[
        str | None, Option(metavar="local|keyword|llm", help=f"[default: {DEFAULT_READER}]")
    ] = None,
    baseline: Annotated[
        str | None, Option(metavar="NAME", help=f"In a reader's place: {', '.join(BASELINES)}.")
    ] = None,
    only_unsure: Annotated[
        bool, Option("--only-unsure", help="Send the LLM only what the local reader is unsure of.")
    ] = False,
    format: Format = "table",
    bands: BandsFile = None,
    repeat: Annotated[int, Option(metavar="N", min=1, help="Run it this many times.")] = 1,
    new_bands: Annotated[
        Path | None, Option("--write-bands", metavar="FILE", help="Draw bands from the repeats.")
    ] = None,
    slack: Annotated[
        int, Option(metavar="N", min=0, help="Widen each new band by this many cases.")
    ] = 0,
    rates: Rates = None,
    volume: Volume = DEFAULT_VOLUME,
    rulebook: shared.Rulebooks = None,
    settings: shared.Settings = None,
    as_at: shared.AsAt = None,
    covers: shared.Covers = None,
    map_file: shared.MapFile = None,
    date_order: shared.DateOrder = None,
    decimal_mark: shared.DecimalMark = None,
    password: shared.Passwords = None,
) -> None:
    as_text, card = _is_table(format), load_rates(rates)
    if new_bands and repeat < FEWEST_RUNS:
        raise UsageError(f"Bands come from repeated runs. Add --repeat {FEWEST_RUNS} or more.")
    if bands and repeat > 1:
        raise UsageError("--bands judges one run. Leave out --repeat.")
    if bands:
        load_bands(bands)
    options = shared.options_from(
        rulebook, settings, as_at, covers, map_file, date_order, decimal_mark, password
    )
    made = []
    with ProgressBar() as bar:
        corpus = open_corpus(paths, gold, options, bar)
        for _ in range(repeat):
            arm = open_arm(reader, baseline, only_unsure=only_unsure)
            made.append(measure(corpus, arm, steer=context.info_name == "steer"))
            records.save(made[-1])
    if new_bands:
        write_bands(draw_bands(made, slack), new_bands)
        say(f"Wrote {new_bands}, from {repeat} runs.")
    _report(scorecard(made[-1], card, volume), as_text, bands)


@app.command()
def show(
    run: Annotated[str, Argument(metavar="[RUN]", help=_RUN)] = records.LAST,
    gold: Annotated[
        Path | None, Option(metavar="FILE", help="Score it against this corrected key.")
    ] = None,
    format: Format = "table",
    bands: BandsFile = None,
    rates: Rates = None,
    volume: Volume = DEFAULT_VOLUME,
) -> None:
    """Score a stored run again. No document is read and no model is called."""
    as_text, record = _is_table(format), records.find(run)
    if gold:
        record = with_key(record, load_gold(gold))
    _report(scorecard(record, load_rates(rates), volume), as_text, bands)


@app.command("list")
def list_runs() -> None:
    """List the newest stored runs."""
    stored = list(records.each_stored(_MOST_LISTED))
    printing.print_runs(
        open_console(), (run for run in stored if isinstance(run, records.RunRecord))
    )
    for error in stored:
        if isinstance(error, UsageError):
            say(f"Warning: {error}")
    say(f"The records are in {records.records_folder()}")


@app.command()
def compare(
    runs: Annotated[
        list[str] | None,
        Argument(metavar="[BEFORE AFTER]", help=f"{_RUN} [default: the last two]"),
    ] = None,
    format: Format = "table",
) -> None:
    """Compare two runs on the same cases, with paired tests."""
    as_text, names = _is_table(format), runs or records.stored_ids()[1::-1]
    if len(names) != 2:
        raise UsageError("It takes two runs to compare. `tieout eval list` shows the runs.")
    before, after = map(records.find, names)
    comparison = compare_runs(before, after)
    if not as_text:
        _print_json(as_json(comparison))
        return
    console = open_console()
    title = f"{before.id} ({before.arm}), then {after.id} ({after.arm})"
    changes = printing.changes_line(comparison.changed, "Between them")
    print_lines(console, text(title, "bold"), text(changes))
    printing.print_tables(console, comparison_tables(comparison))


@app.command("rates")
def print_rates() -> None:
    """Print the rate card that comes with tieout, to copy and edit."""
    print(SHIPPED_RATES.read_text(encoding="utf-8"), end="")


def _is_table(format: str) -> bool:
    if format not in ("table", "json"):
        raise UsageError(f'--format is table or json, not "{format}".')
    return format == "table"


def _report(card: Scorecard, as_text: bool, bands: Path | None) -> None:
    verdict = hold_to(load_bands(bands), card.record) if bands else None
    if as_text:
        printing.print_scorecard(open_console(), card)
    else:
        _print_json(card.to_json() | {"bands": as_json(verdict)})
    for warning in card.record.warnings:
        say(f"Warning: {warning}")
    if verdict:
        for line in printing.verdict_lines(verdict):
            say(line)
        raise typer.Exit(3 if verdict.breaches else 0)


def _print_json(data: object) -> None:
    print(json.dumps(data, indent=2))
