"""One result in full, for the terminal."""

from collections.abc import Sequence

from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from tieout.core.evidence import Evidence
from tieout.core.questions import Question
from tieout.core.results import Result
from tieout.core.rulebooks import INVENTED_NOTICE
from tieout.report.display import (
    changes,
    label,
    marked_note,
    open_questions,
    places,
    safe,
    show,
    show_lines,
    show_reading,
    title_of,
)
from tieout.report.terminal import STATUS_STYLES, print_heading, print_lines, print_section, text

_MOST_QUOTES = 6
_VALUE_WIDTH = 16


def print_worksheet(console: Console, result: Result) -> None:
    _print_top(console, result)
    if result.error is not None:
        console.print()
        print_lines(console, text(result.error))
    _print_questions(console, result)
    _print_findings(console, result)
    _print_fields(console, result)
    for section in result.sections:
        print_section(console, section)
    _print_readings(console, result)


def _print_top(console: Console, result: Result) -> None:
    top = Table.grid(expand=True, padding=(0, 2))
    top.add_column(overflow="fold")
    top.add_column(justify="right", no_wrap=True)
    status = result.status.upper() + ", CONFIDENTIAL" * result.confidential
    top.add_row(text(title_of(result), "bold"), text(status, STATUS_STYLES[result.status]))
    print_lines(console, top, text("=" * console.width, "dim"))
    if result.error is not None:
        return
    facts = [f"As at {result.as_at}."] if result.as_at else []
    facts += [f"Amounts in {result.currency}."] if result.currency else []
    if rulebook := result.rulebook:
        facts += [f"Rulebook {rulebook.name}.", *[INVENTED_NOTICE] * rulebook.invented]
    lines = [" ".join(facts), *result.sources]
    print_lines(console, text(result.headline), *(text(line, "dim") for line in lines if line))


def _print_questions(console: Console, result: Result) -> None:
    if result.alternatives:
        print_heading(console, "Open questions (the figures below take the likeliest answer)")
    for question, alternatives in open_questions(result):
        if question is not None:
            where = places(question.evidence, with_file=len(result.sources) > 1)
            about = f"{question.subject}, {where}" if where else question.subject
            print_lines(
                console,
                _hanging(text("?", "bold magenta"), _note(about, result, question)),
                indent=2,
            )
        for alternative in alternatives:
            effect = text(changes(result, alternative), "dim")
            print_lines(console, _hanging(text("or"), text(alternative.meaning), effect), indent=4)


def _print_findings(console: Console, result: Result) -> None:
    if result.findings:
        print_heading(console, "Findings")
    for finding in sorted(result.findings, key=lambda finding: finding.severity != "action"):
        mark = (
            text("action", "bold yellow") if finding.severity == "action" else text("info  ", "dim")
        )
        message = text(finding.message)
        message.append(safe(f" [{finding.rule}]") if finding.rule else "", "dim")
        print_lines(console, _hanging(mark, message, *_quotes(finding.evidence, result)), indent=2)


def _quotes(evidence: Sequence[Evidence], result: Result) -> list[Text]:
    several = len(result.sources) > 1
    quotes = [
        text(f"{places([item], with_file=several)}: {' '.join(item.quote.split())}", "cyan")
        for item in evidence[:_MOST_QUOTES]
    ]
    if rest := evidence[_MOST_QUOTES:]:
        quotes.append(text(f"also {places(rest, with_file=several)}", "cyan"))
    return quotes


def _print_fields(console: Console, result: Result) -> None:
    if not result.fields:
        return
    print_heading(console, "Figures")
    name_width = max(len(label(name)) for name in result.fields)
    for name, value in result.fields.items():
        where = places(result.evidence.get(name, ()), with_file=len(result.sources) > 1)
        basis = text(result.working.get(name, ""), "dim")
        basis.append(f" ({where})" if basis.plain and where else where, "cyan")
        shown = show(value)
        title = text(label(name).ljust(name_width))
        if len(shown) <= _VALUE_WIDTH:
            line = _hanging(title.append_text(text(f" {shown:>{_VALUE_WIDTH}}", "bold")), basis)
        else:
            items = [text(item, "bold") for item in show_lines(value)]
            if len(items) > 1:
                items = [Text.assemble("- ", item) for item in items]
            line = _hanging(title, *items, basis)
        print_lines(console, line, indent=2)


def _print_readings(console: Console, result: Result) -> None:
    still_open = {alternative.question for alternative in result.alternatives}
    readings = [reading for reading in result.readings if reading.question not in still_open]
    if readings:
        print_heading(console, "Notes")
    for reading in readings:
        doubt = "" if reading.sure else "; no other answer changes a figure"
        verdict = text(f"read as: {show_reading(reading)}{doubt}", "dim")
        note = _note(reading.question.subject, result, reading.question)
        print_lines(console, _hanging(text("-", "dim"), note, verdict), indent=2)


def _note(about: str, result: Result, question: Question) -> Text:
    note = text(f'{about}: "')
    for words, is_marked in marked_note(result, question):
        note.append_text(text(words, "bold underline" if is_marked else ""))
    return note.append('"')


def _hanging(mark: Text, *lines: Text) -> Table:
    """Lines that wrap beside a mark."""
    grid = Table.grid(padding=(0, 2 if len(mark) > 2 else 1))
    grid.add_column(no_wrap=True, width=mark.cell_len)
    grid.add_column(overflow="fold")
    grid.add_row(mark, Group(*(line for line in lines if line.plain)))
    return grid
