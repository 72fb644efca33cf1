"""Raises the questions about a table, and keeps undecided each result that they may change."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from tieout.core.cases import Answers, Case
from tieout.core.errors import Unreadable
from tieout.core.evidence import Evidence, file_name
from tieout.core.questions import TABLE, Answer, Question, Reading
from tieout.core.results import Alternative, Result, RulebookStamp
from tieout.core.words import capitalised, counted, digest, some_of
from tieout.intake.formats import id_key
from tieout.tables.account import REPLACED, TableDoubt
from tieout.tables.fields import Field
from tieout.tables.grid import RecordGrid
from tieout.tables.matches import AMOUNT
from tieout.tables.table import Table
from tieout.tables.words import ALARMS, words_of

HARMLESS, MATTERS = Answer("changes_nothing"), Answer("changes_the_figures")
NAME_IT = "Name it in a map"

_ROWS_CITED = 5
_MARKS = ("status", "voided", "voided_by", "deleted")
_MAP = 'Name it in a map, or map it to "ignore"'


def doubt(table: Table, subject: str, note: str, rows: Sequence[int] | None, remedy: str) -> None:
    """Ask once about something in a table, such as a code that the check does not know."""
    cited = map(table.cite, (rows or ())[:_ROWS_CITED])
    table.raised.append(TableDoubt(_question(table, subject, note, *cited), rows, remedy))


def doubt_column(
    table: Table, field: Field, note: str, rows: Sequence[int] | None, remedy: str = NAME_IT
) -> None:
    """Ask about the rows of a column."""
    doubt(table, f'the column "{field.heading}"', note, rows, remedy)


def doubts_of(table: Table) -> list[TableDoubt]:
    """The doubts that the table shows by itself, and those that its check has raised."""
    doubts = [*table.raised, *_of_columns(table), *_of_totals(table), *_of_strikes(table)]
    # A row that a later export replaces is in no doubt.
    standing = (
        d._replace(rows=d.rows and [row for row in d.rows if table.fates.get(row) != REPLACED])
        for d in doubts
    )
    doubts = [each for each in standing if each.rows is None or each.rows]
    if table.misgiving and (rows := _rows_in_misgiving(table)):
        note = f"{table.misgiving}. It was read as such, by the content of its columns."
        remedy = "Confirm its columns with a map, or leave the file out"
        question = _question(table, "what the table is", note, table.cite_line(table.heading_line))
        doubts.append(TableDoubt(question, rows, remedy))
    return doubts


def _rows_in_misgiving(table: Table) -> list[int]:
    """The rows in doubt. A list of mishaps repeats the ledger, so its replaced rows count."""
    is_of_mishaps = any(ALARMS.intersection(words_of(line)) for line in table.title)
    return [r for r in range(len(table)) if is_of_mishaps or table.fates.get(r) != REPLACED]


def _question(table: Table, subject: str, note: str, *evidence: Evidence) -> Question:
    """A question whose id rests on the headings, so that an answer holds for the next export."""
    owner = f"{table.spec.label} {digest(*table.headings)}"
    return Question(TABLE, subject, note, owner, choices=(HARMLESS, MATTERS), evidence=evidence)


def _of_columns(table: Table) -> Iterator[TableDoubt]:
    """A doubt for each column with no role that could change the money."""
    for left in table.leftovers:
        # A row that a rule leaves out has no money to change.
        given = table.rows_from(left.doubted or ())
        rows = [r for r in given if r not in table.fates or table.fates[r].part != "excluded"]
        # A printed row with no amount that we know gives no row, and may be anybody's.
        lost = [row for row in left.doubted or () if left.is_amount and not table.rows_from([row])]
        # So may one that has neither that amount nor a subject.
        key = table.spec.key if left.is_amount and table.has(AMOUNT) else None
        is_anybodys = lost or (key and not all(map(any, table.fetch(rows, key.name, AMOUNT))))
        if rows or lost:
            heading = table.grid.fields[left.position].heading or f"column {left.position + 1}"
            note = f'The column "{heading}" holds {left.why}, and tieout does not know its meaning.'
            lines = [table.grid.shape.lines[row] for row in lost] or map(table.line, rows)
            cited = map(table.cite_line, islice(lines, _ROWS_CITED))
            question = _question(table, f'the column "{heading}"', note, *cited)
            yield TableDoubt(question, None if is_anybodys else rows, _MAP)


def _of_strikes(table: Table) -> Iterator[TableDoubt]:
    """Doubts about the rows that were read though they are, or may be, struck out."""
    struck = table.document.struck
    printed = (row for row, line in enumerate(table.grid.shape.lines) if struck and line in struck)
    if rows := table.rows_from(printed if struck else ()):
        note = "Some cells are struck out, and were read like the others."
        cited = map(table.cite, rows[:_ROWS_CITED])
        question = _question(table, "what is struck out", note, *cited)
        yield TableDoubt(question, rows, "Delete what does not count")
    if table.document.strike_rules and (rows := _rows_under_strike_rules(table)):
        note = "The sheet's formatting may strike out some rows, and tieout cannot tell which."
        cited = map(table.cite, rows[:_ROWS_CITED])
        question = _question(table, "what its formatting strikes out", note, *cited)
        yield TableDoubt(question, rows, "Delete what does not count, and any rule that strikes")


def _rows_under_strike_rules(table: Table) -> list[int]:
    """The rows that a conditional format may strike out.

    A rule that depends only on a status or a void mark is left out, since that column was read.
    """
    if isinstance(table.grid, RecordGrid):
        return list(range(len(table)))
    marks = {at for name, at in table.positions.items() if name.endswith(_MARKS)}
    spans = {
        rule.lines
        for rule in table.document.strike_rules
        if rule.columns.stop > 0 and rule.columns.start < len(table.headings)
        if not (rule.reads and rule.reads <= marks)
    }
    lines = enumerate(table.grid.shape.lines)
    return table.rows_from(row for row, line in lines if any(line in span for span in spans))


def _of_totals(table: Table) -> Iterator[TableDoubt]:
    wrong = [total for total in table.totals if not total.agrees]
    if not wrong:
        return
    figures = (f"{t.printed:,} printed for rows that come to {t.summed:,}" for t in wrong)
    note = f"The printed totals differ from the rows: {some_of(figures, 3)}."
    cited = (table.cite_line(total.line) for total in wrong[:_ROWS_CITED])
    # Rows that are missing under a grand total may be anybody's.
    is_local = all(len(total.rows) < len(table.grid.shape.lines) for total in wrong)
    rows = table.rows_from(row for total in wrong for row in total.rows) if is_local else None
    remedy = "Export the table again, with all its rows"
    yield TableDoubt(_question(table, "the printed total", note, *cited), rows, remedy)


class Unread(NamedTuple):
    """A file or sheet that could not be read, and so may hold anything."""

    place: str
    table: Table | None = None

    @property
    def question(self) -> Question:
        name, table = file_name(self.place), self.table
        note = f"{name} could not be read, and may hold money that is not counted here."
        cited = (table.cite_line(table.heading_line),) if table else ()
        return Question(TABLE, name, note, choices=(HARMLESS, MATTERS), evidence=cited)

    def names(self, keys: Collection[str]) -> set[str] | None:
        """The subjects of its rows, where one column has a known subject in every row."""
        for field in self.table.grid.fields if self.table else ():
            named = set(map(id_key, field.values))
            if not field.is_numeric and named and all(key in keys for key in named):
                return named
        return None


def unread_files(sources: Iterable[str], unknown: Sequence[Table]) -> list[Unread]:
    """An `Unread` for each unknown table of these files, or for the whole file if it has none."""
    return [
        unread
        for source in dict.fromkeys(sources)
        for unread in [Unread(t.place(), t) for t in unknown if t.source == source]
        or [Unread(source)]
    ]


class Doubts:
    """A check's open questions about its tables, by the `id_key` of each subject concerned."""

    def __init__(
        self, tables: Iterable[Table], unread: Iterable[Unread], keys: Collection[str]
    ) -> None:
        self._asked = [(table, doubts) for table in tables if (doubts := doubts_of(table))]
        self.on_all: list[Question] = []
        self._by_key: defaultdict[str, list[Question]] = defaultdict(list)
        for table, doubts in self._asked:
            ids = table.texts(table.spec.key.name) if table.spec.key else None
            for question, rows, _ in doubts:
                self.add(question, {id_key(ids[row]) for row in rows} if ids and rows else None)
        for file in unread:
            self.add(file.question, file.names(keys))

    def add(self, question: Question, keys: Iterable[str] | None) -> None:
        """Holds the question against these subjects, or with None against all."""
        if keys is None:
            self.on_all.append(question)
        for key in keys or ():
            self._by_key[key].append(question)

    def on(self, *keys: str) -> tuple[Question, ...]:
        """The questions that concern any of these subjects."""
        own = (question for key in keys for question in self._by_key.get(key, ()))
        return tuple(dict.fromkeys((*self.on_all, *own))) if self.on_all or self._by_key else ()

    def ids_on(self, *keys: str) -> list[str]:
        """The ids of the questions on these subjects. With no key, those of every question."""
        every = (each.question for _, doubts in self._asked for each in doubts)
        return [question.id for question in (self.on(*keys) if keys else every)]

    def cases(self, check: str, rulebook: RulebookStamp) -> Iterator[Case]:
        """One result for each question, however many exports raise it."""
        raised: defaultdict[str, list[tuple[Table, TableDoubt]]] = defaultdict(list)
        for table, doubts in self._asked:
            for each in doubts:
                raised[each.question.id].append((table, each))
        for id, found in sorted(raised.items()):
            table, first = found[0]
            rows = sum(len(each.rows or table) for table, each in found)
            result = Result(
                check=check,
                kind=TABLE,
                id=file_name(table.place()),
                key=f"{check}:{TABLE}:{id}",
                sources=tuple(dict.fromkeys(table.source for table, _ in found)),
                headline=f"{first.question.note} It concerns {counted(rows, 'row')}",
                rulebook=rulebook,
                fields={"read_as": table.spec.name, "rows": rows},
                evidence={"rows": first.question.evidence},
                working={"read_as": f"{first.remedy}; or answer that it changes nothing"},
            )
            yield in_doubt(result, (first.question,), ("read_as",))


def unreadable_row(error: Unreadable) -> Question:
    """The question for a row that cannot be read, and does not say whose it is."""
    note = f"A row could not be read, and does not say whose it is: {error.cause}."
    return Question(TABLE, file_name(error.place), note, choices=(HARMLESS, MATTERS))


def in_doubt(subject: Case | Result, questions: Sequence[Question], fields: Sequence[str]) -> Case:
    """The subject, undecided until a person says that each doubt changes nothing.

    `fields` are those that would then be unknown.
    """
    if isinstance(subject, Case) and not questions:
        return subject
    return _InDoubt(subject, tuple(questions), tuple(fields))


class _InDoubt(Case):
    """A case or result, with questions about its tables added to its own."""

    def __init__(
        self, subject: Case | Result, questions: tuple[Question, ...], fields: tuple[str, ...]
    ) -> None:
        self._subject, self._questions, self._fields = subject, questions, fields

    @property
    def key(self) -> str:
        return self._subject.key

    def questions(self) -> Sequence[Question]:
        own = self._subject.questions() if isinstance(self._subject, Case) else ()
        return (*own, *self._questions)

    def interpret(self, readings: Sequence[Reading]) -> Sequence[Reading]:
        own = len(readings) - len(self._questions)
        if not isinstance(self._subject, Case):
            return readings
        return (*self._subject.interpret(readings[:own]), *readings[own:])

    def meaning(self, question: Question, answer: Answer) -> str:
        if isinstance(self._subject, Case) and question not in self._questions:
            return self._subject.meaning(question, answer)
        if answer == HARMLESS:
            return f"{capitalised(question.subject)} changes nothing here"
        return f"{question.note} It may change these figures"

    def assess(self, answers: Answers) -> Result:
        subject = self._subject
        return self._held(
            subject.assess(answers) if isinstance(subject, Case) else subject, answers
        )

    def outcome(self, answers: Answers) -> Result:
        subject = self._subject
        return self._held(
            subject.outcome(answers) if isinstance(subject, Case) else subject, answers
        )

    def _held(self, result: Result, answers: Answers) -> Result:
        if not (mattering := [q for q in self._questions if answers[q] == MATTERS]):
            return result
        unknown = {name: None for name in self._fields if name in result.fields}
        # Once a person says that it matters, no answer settles it: only a map or a new file does.
        still_open = (Alternative(None, MATTERS, question.note, unknown) for question in mattering)
        return result._replace(
            fields={**result.fields, **unknown},
            alternatives=(*result.alternatives, *still_open),
        )
