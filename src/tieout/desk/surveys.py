"""The headings and codes of a workspace's tables, with what each is taken to mean."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from tieout.checks import all_checks
from tieout.checks.contract import Notice
from tieout.core.evidence import file_name
from tieout.core.masking import mask_long_numbers, mask_text
from tieout.core.names import IGNORE, NameMap
from tieout.desk.originals import StoredOriginals
from tieout.intake.formats import Conventions
from tieout.pipeline.maps import survey_of
from tieout.store.database import Store
from tieout.store.groups import groups_in, remarks_of
from tieout.store.overview import FileShown, files_shown
from tieout.tables import Column, Intake, Table, TableSpec
from tieout.tables.accounting import column_accounts
from tieout.tables.identifying import identify

_FILES_SURVEYED = 40
_SURVEYS_KEPT = 16
_MOST_CODES = 200


class Heading(NamedTuple):
    """A column's heading, with its meaning and samples of its values."""

    text: str
    meaning: str | None
    why: str
    """Why it was taken to have that meaning."""
    samples: tuple[str, ...]
    values: tuple[str, ...]
    """Its distinct values, where they are few enough to be codes."""
    in_doubt: bool
    """Whether a question is open about it."""
    questioned: frozenset[str]
    """The values that its check asks about, whatever they look like."""

    def codes(self, column: Column | None, names: NameMap) -> dict[str, str | None]:
        """What each value would mean under that column. Empty if the column has no codes."""
        if column is None or not column.meanings:
            return {}
        guess = column.guess or (lambda _: None)
        return {
            value: names.code(column.name, value)
            or (None if value in self.questioned else guess(value))
            for value in self.values
        }


class SurveyedTable(NamedTuple):
    """All the tables that have the same headings, such as each week's export."""

    places: tuple[str, ...]
    files: tuple[int, ...]
    spec: TableSpec | None
    headings: Sequence[Heading]
    missing: tuple[str, ...]
    """The columns that its kind of table needs, and that no heading gives."""
    in_doubt: bool
    """Whether it could not be read, or a question is open about what it is."""
    names: NameMap
    """The map that it was read under."""

    def column(self, heading: Heading) -> Column | None:
        return self.spec.by_name.get(heading.meaning or "") if self.spec else None

    @property
    def unknown_codes(self) -> int:
        codes = (heading.codes(self.column(heading), self.names) for heading in self.headings)
        return sum(meaning is None for found in codes for meaning in found.values())

    @property
    def needs_names(self) -> bool:
        doubted = any(heading.in_doubt for heading in self.headings)
        return self.in_doubt or doubted or bool(self.unknown_codes)


def table_specs() -> list[TableSpec]:
    return [spec for check in all_checks().values() for spec in check.tables]


class Surveys:
    """Surveys a workspace's tables. That takes seconds, so the last few are remembered."""

    def __init__(self, store: Store, originals: StoredOriginals) -> None:
        self._store = store
        self._originals = originals
        self._of_groups = lru_cache(_SURVEYS_KEPT)(self._survey)

    def tables_of(self, workspace: int) -> list[SurveyedTable]:
        """A workspace's tables, with those that need a person first."""
        with self._store.reading() as connection:
            stamps = tuple((g.number, g.stamp) for g in groups_in(connection, workspace))
        return self._of_groups(workspace, stamps)

    def _survey(self, workspace: int, _stamps: object) -> list[SurveyedTable]:
        """Surveys the tables. `_stamps` makes the cache miss once a group has changed."""
        with self._store.reading() as connection:
            groups = groups_in(connection, workspace)
            files = [file for file in files_shown(connection, workspace) if _has_table(file)]
        chosen = sorted(files, key=lambda file: (_is_settled(file), -file.number))[:_FILES_SURVEYED]
        alike: dict[object, SurveyedTable] = {}
        for group in groups:
            own = [file for file in reversed(chosen) if file.group == group.number]
            with self._store.reading() as connection:
                remarks = remarks_of(connection, group.number) if own else []
            warnings = [r.message for r in remarks if isinstance(r, Notice) and r.warning]
            for table in self._tables(own, group.recipe.names, warnings):
                shape = table.spec, *(heading.text for heading in table.headings)
                alike[shape] = _together(alike[shape], table) if shape in alike else table
        return sorted(alike.values(), key=lambda table: not table.needs_names)

    def _tables(
        self, files: Sequence[FileShown], names: NameMap, warnings: Sequence[str]
    ) -> Iterator[SurveyedTable]:
        documents = (d for file in files for d in self._originals.documents(file.batch, file.name))
        opened = [d for d in documents if isinstance(d, Table) and not d.document.hidden]
        by_name = {file.name: file for file in files}
        for table in identify(opened, Intake(table_specs(), names, Conventions())):
            file, found = by_name[table.source], survey_of(table, names)
            lines = [line for line in file.account if line["sheet"] == table.document.sheet]
            asked = " ".join(doubt for line in lines for doubt in line["doubts"])
            warned = " ".join(text for text in warnings if text.startswith(table.place()))
            yield SurveyedTable(
                places=(file_name(found.place),),
                files=(file.number,),
                spec=found.spec,
                headings=list(_headings(table, found.columns, names, asked, warned)),
                missing=found.missing,
                in_doubt=bool(table.misgiving)
                or any(line["rows"]["unread"] and not line["read_as"] for line in lines),
                names=names,
            )


def _has_table(file: FileShown) -> bool:
    return any(line["columns"] for line in file.account)


def _is_settled(file: FileShown) -> bool:
    return all(line["read_as"] and not line["doubts"] for line in file.account)


def _headings(
    table: Table, meanings: dict[str, str | None], names: NameMap, asked: str, warned: str
) -> Iterator[Heading]:
    """A table's headings. `asked` and `warned` are the text of its questions and warnings."""
    accounts = {account.heading: account for account in column_accounts(table)}
    for field in table.grid.fields:
        account = accounts.get(field.heading)
        if account is None or field.heading not in meanings:
            continue
        meaning = meanings[field.heading]
        ignored = names.column(table.match.spec.name, field.heading) == IGNORE
        values = sorted(field.values) if len(field.values) <= _MOST_CODES else ()
        understood = table.is_read and meaning
        yield Heading(
            text=field.heading,
            meaning=IGNORE if ignored else meaning,
            why=account.why,
            samples=tuple(s if understood else mask_long_numbers(s) for s in account.samples if s),
            values=tuple(v for v in values if v and mask_long_numbers(mask_text(v)) == v),
            in_doubt=f'"{field.heading}"' in asked,
            questioned=frozenset(v for v in values if f'"{v}"' in asked + warned),
        )


def _together(first: SurveyedTable, second: SurveyedTable) -> SurveyedTable:
    headings = [
        one._replace(
            values=tuple(sorted({*one.values, *other.values})),
            in_doubt=one.in_doubt or other.in_doubt,
            questioned=one.questioned | other.questioned,
        )
        for one, other in zip(first.headings, second.headings, strict=True)
    ]
    return first._replace(
        places=(*first.places, *second.places),
        files=(*first.files, *second.files),
        headings=headings,
        in_doubt=first.in_doubt or second.in_doubt,
    )
