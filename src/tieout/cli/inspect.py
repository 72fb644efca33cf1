"""`tieout inspect`."""

import json
import sys
from dataclasses import replace
from typing import Annotated

import typer

from tieout.cli import options as shared
from tieout.cli.output import closed_pipe_ends_quietly
from tieout.core.errors import UsageError
from tieout.intake.sources import find_sources
from tieout.pipeline.file_accounts import account_json
from tieout.pipeline.run import Run

app = typer.Typer()


@app.command()
def inspect(
    paths: shared.Paths,
    format: Annotated[
        str, typer.Option("--format", "-f", metavar="table|jsonl|json", help="How to print it.")
    ] = "table",
    rulebook: shared.Rulebooks = None,
    settings: shared.Settings = None,
    as_at: shared.AsAt = None,
    covers: shared.Covers = None,
    map_file: shared.MapFile = None,
    date_order: shared.DateOrder = None,
    decimal_mark: shared.DecimalMark = None,
    encoding: shared.Encoding = None,
    password: shared.Passwords = None,
    jobs: shared.Jobs = None,
) -> None:
    """Show how each file is read: what it is, what each column means, and where every row goes."""
    if format not in ("table", "jsonl", "json"):
        raise UsageError(f'--format is table, jsonl or json, not "{format}".')
    options = shared.options_from(
        rulebook, settings, as_at, covers, map_file, date_order, decimal_mark, password
    )
    run = Run(find_sources(paths), replace(options, jobs=jobs, encoding=encoding))
    accounts = run.inspect()
    run.finish()
    with closed_pipe_ends_quietly():
        if format == "table":
            from tieout.report.inspection import print_accounts
            from tieout.report.terminal import open_console

            print_accounts(open_console(None), accounts)
            return
        objects = [json.dumps(account_json(a), ensure_ascii=False) for a in accounts]
        text = "\n".join(objects) if format == "jsonl" else "[\n" + ",\n".join(objects) + "\n]"
        sys.stdout.buffer.write(f"{text}\n".encode(errors="replace"))
