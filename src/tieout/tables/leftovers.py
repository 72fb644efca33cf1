"""The columns that have no role: each is shown to be irrelevant, read as prose, or asked about."""

from collections.abc import Callable, Mapping, Sequence
from itertools import compress, count
from typing import NamedTuple

from tieout.core.names import IGNORE, NameMap
from tieout.intake.formats import Formats
from tieout.tables import spare_codes as codes
from tieout.tables import spare_figures as figures
from tieout.tables.fields import is_half_of_day
from tieout.tables.matches import Match, Printed
from tieout.tables.remarks import remarks_in_spare
from tieout.tables.spare import Doubt, Spare, alarming
from tieout.tables.words import HARMLESS

_PROSE = "it is free text, and is read as a note"
_IGNORED = "the map says to ignore it"
_LISTED = "such a column moves no money"
_CONSTANT = "it is the same in every row"
_CIRCUMSTANCE = "it says who, where or when, not how much"
_DESCRIBES = "it describes the subject, not the money"
_SORTS = "it only sorts the rows: no value of it is an exception"
_SPELT_OUT = "another column spells out each of its codes"
_HELD_IN = "it names the account that holds the money"
_WITHOUT_REMARKS = (_PROSE, _DESCRIBES, _SPELT_OUT, _HELD_IN)


class Leftover(NamedTuple):
    """A column that has no role, and what becomes of it."""

    position: int
    why: str
    """Why it changes nothing; or, where it is in doubt, what it holds."""
    is_prose: bool = False
    doubted: Sequence[int] | None = None
    """The printed data rows whose money it could change."""
    remarks: frozenset[str] = frozenset()
    """The few cells that are read as notes, in a column that is otherwise of no account."""
    is_anothers: bool = False
    """Whether it has a role in the other table of its sheet."""

    @property
    def is_amount(self) -> bool:
        return self.why == figures.SECOND_AMOUNT

    @property
    def may_sort(self) -> bool:
        """Whether it holds words or codes that may tell one kind of row from another."""
        return self.is_prose or self.why.startswith(_SORTS)

    @property
    def is_listed_as_harmless(self) -> bool:
        return self.why.startswith(_LISTED)

    @property
    def is_ignored(self) -> bool:
        """Whether a check must not give it a role either."""
        return self.why == _IGNORED or self.is_anothers


class _Step(NamedTuple):
    """One stage in judging a column: reasons to pass it, and failing those, what to ask."""

    covers: Callable[[Spare], bool]
    reasons: Mapping[str, Callable[[Spare], bool]]
    doubt: Callable[[Spare], Doubt | None] = lambda column: None


def _is_any(column: Spare) -> bool:
    return True


def _is_figures(column: Spare) -> bool:
    return column.field.is_numeric and not column.field.is_flag


def _is_mark(column: Spare) -> bool:
    return column.field.is_flag and not (column.field.holds == "whole" and column.says(HARMLESS))


# The first reason or doubt that applies stands. A column that passes every step is asked about.
_STEPS = (
    _Step(
        _is_any,
        {
            "this format has no other column that moves money": lambda c: c.spec.closed,
            "it is empty": lambda c: c.field.is_empty,
        },
    ),
    _Step(
        lambda c: c.field.grouping,
        {"it only sorts the rows": lambda c: not codes.odd_sections(c)},
        codes.odd_sections,
    ),
    _Step(
        _is_any,
        {
            _LISTED: codes.is_listed_as_harmless,
            "it is each subject's share of a whole": figures.is_share_of_a_whole,
            "it completes the time": lambda c: is_half_of_day(c.field),
        },
    ),
    _Step(lambda c: c.field.is_numeric, {}, figures.odd_remainders),
    _Step(
        _is_figures,
        {
            "it is a running total": figures.is_running,
            "it is the change that was handed back": figures.is_change,
            "it is already taken off the figure that is used": figures.is_taken_off,
        },
    ),
    _Step(
        lambda c: _is_figures(c) and not c.is_alarm,
        {
            "it repeats the amount": figures.repeats_the_amount,
            "it sums other columns": figures.sums_others,
            "it is what the processor kept": figures.is_processors_cut,
            "it is a part of the amount": figures.is_part_of_the_amount,
            "it is a fixed share of the amount": figures.is_fixed_share,
            "it is worked out from other figures": figures.is_headed_as_derived,
        },
    ),
    _Step(figures.is_money, {}, figures.second_amount),
    _Step(
        lambda c: c.is_alarm,
        {
            "it names each row, and is no code": lambda c: (
                c.field.holds == "id" and c.field.is_unique
            ),
            "it stands only on rows whose type says as much": codes.is_only_on_its_kind,
        },
        codes.odd_marks,
    ),
    _Step(_is_any, {_CONSTANT: lambda c: len(c.field.values) == 1}),
    _Step(
        _is_mark,
        {
            _CONSTANT: lambda c: not any(codes.marked(c.field)),
            _CIRCUMSTANCE: lambda c: c.says(HARMLESS),
            "it marks the rows of which some is still to be applied": codes.marks_a_remainder,
        },
        codes.odd_marks,
    ),
    _Step(_is_any, {_SPELT_OUT: codes.is_spelt_out}),
    _Step(
        lambda c: c.field.holds == "words",
        {_PROSE: lambda c: c.reads_prose and bool(alarming(c.field))},
        codes.odd_words,
    ),
    _Step(_is_any, {_CIRCUMSTANCE: codes.is_who_where_or_when}),
    _Step(
        lambda c: c.field.holds in ("date", "time"),
        {
            "it is one more date of each row, and moves nothing": figures.is_routine_date,
            _DESCRIBES: Spare.is_constant_for_each_owner,
        },
        lambda c: Doubt("a second date", list(map(bool, c.field.cells))),
    ),
    _Step(
        _is_any,
        {
            _HELD_IN: codes.is_money_accounts,
            _DESCRIBES: codes.is_dittoed_name,
            _SPELT_OUT: codes.labels_a_status,
            _PROSE: codes.is_free_text,
        },
    ),
    _Step(
        _is_any,
        {
            _DESCRIBES: codes.describes_the_subject,
            "it is a name or a reference, and no code": codes.is_reference,
            _PROSE: codes.is_stock_phrase,
            _SORTS: codes.only_sorts,
            "it follows from each row's type": codes.follows_the_type,
        },
    ),
)


def leftovers(printed: Printed, match: Match, names: NameMap, formats: Formats) -> list[Leftover]:
    used = {*match.positions.values(), *match.in_parts}
    return [
        Leftover(at, _IGNORED)
        if names.columns and names.column(match.spec.name, field.heading) == IGNORE
        else _judged(Spare(at, printed, match, formats))
        for at, field in enumerate(printed.fields)
        if at not in used
    ]


def _judged(column: Spare) -> Leftover:
    for step in (step for step in _STEPS if step.covers(column)):
        if why := next((why for why, test in step.reasons.items() if test(column)), None):
            return _passed(column, why)
        if doubt := step.doubt(column):
            return _asked(column, doubt)
    return _asked(column, codes.odd_codes(column))


def _asked(column: Spare, doubt: Doubt) -> Leftover:
    if rows := list(compress(count(), doubt.rows)):
        return Leftover(column.at, doubt.holds, doubted=rows)
    return _passed(column, "no row has a value")


def _passed(column: Spare, why: str) -> Leftover:
    if why == _PROSE and alarming(column.field) and codes.is_names_of_subjects(column):
        odd = frozenset(column.field.values - codes.names_of_subjects(column) - {""})
        return Leftover(column.at, f"{_DESCRIBES}; its odd words are read as notes", remarks=odd)
    if why not in _WITHOUT_REMARKS and (remarks := remarks_in_spare(column)):
        return Leftover(column.at, f"{why}; its odd words are read as notes", remarks=remarks)
    return Leftover(column.at, why, is_prose=why == _PROSE)
