"""Finds results: the queue's filters, counts and pages, and one case."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from pydantic import BaseModel, Field, model_validator
from sqlalchemy import ColumnElement, Connection, Select, func, select, tuple_

from tieout.core.errors import NotFound
from tieout.core.results import STATUSES, Result, Severity, Status
from tieout.core.words import fold
from tieout.store.bodies import load_result
from tieout.store.database import Store, in_slices
from tieout.store.results import CHANGE, NEEDS_A_PERSON, finding_tag, source_tag
from tieout.store.schema import batch_files, groups, held_files, results, tags, versions, workspaces
from tieout.store.workspaces import name_key

Review: TypeAlias = Literal["open", "reviewed", "sent_back", "false_alarm"]
Change: TypeAlias = Literal["new", "changed", "resolved", "unchanged"]

LARGEST_NUMBER = 2**31 - 1
_NAMESAKES = 50
_RELATED = 3
_SEVERITIES: tuple[Severity, ...] = get_args(Severity)
_ORDER = (results.c.urgency, results.c.number)


class Filters(BaseModel):
    """A view of the queue. A filter that is left out does not narrow it."""

    q: str | None = Field(
        default=None, max_length=200, description="Words of an id, name, outcome or file."
    )
    workspace: str | None = Field(default=None, max_length=200, description="Its name.")
    status: Status | Literal["waiting"] | None = Field(
        default=None, description='"waiting" is any of unreadable, undecided and attention.'
    )
    check: str | None = None
    finding: str | None = Field(default=None, description="A finding's code.")
    severity: Severity | None = Field(default=None, description="That of the finding.")
    review: Review | Literal["marked"] | None = Field(
        default=None, description='"marked" is any but open.'
    )
    change: Change | None = Field(
        default=None, description="What the last batch for its group did to it."
    )
    batch: int | None = Field(
        default=None, ge=1, le=LARGEST_NUMBER, description="The groups that its files are in."
    )
    confidential: bool = Field(
        default=False, description="Only the confidential results. For admins."
    )

    @model_validator(mode="before")
    @classmethod
    def _blank_is_any(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {name: None if value == "" else value for name, value in given.items()}

    def total_of(self, counts: Mapping[Status, int]) -> int:
        """The size of this view, given what `count_by_status` found."""
        return sum(counts[status] for status in self.statuses)

    @property
    def statuses(self) -> Sequence[Status]:
        if self.status is None:
            return STATUSES
        return NEEDS_A_PERSON if self.status == "waiting" else [self.status]


class QueueRow(NamedTuple):
    """A row of the queue. `revision` goes up with anything that a reviewer would need to see."""

    number: int
    key: str
    workspace: int
    file_group: int
    subject: str
    batch: int
    """The last batch that gave it a new version."""
    version: int
    revision: int
    check_name: str | None
    kind: str | None
    label: str
    """The result's id."""
    headline: str
    status: Status
    deadline: date | None
    at_stake: Decimal | None
    currency: str | None
    confidential: bool
    change: Change
    review: Review
    urgency: str
    """The queue's sort key."""


class StoredCase(NamedTuple):
    """A stored result, with its row of the queue."""

    listed: QueueRow
    result: Result


_LISTED = [CHANGE if name == "change" else results.c[name] for name in QueueRow._fields]


def count_by_status(connection: Connection, filters: Filters) -> dict[Status, int]:
    """Counts a view by status. Its own status is ignored, so that every tab keeps its count."""
    wider = _conditions(filters.model_copy(update={"status": None}))
    query = select(results.c.status, func.count()).where(*wider).group_by(results.c.status)
    return dict.fromkeys(STATUSES, 0) | dict(connection.execute(query).all())


def has_confidential(connection: Connection) -> bool:
    return bool(page_of(connection, Filters(confidential=True), 1, 1))


def page_of(connection: Connection, filters: Filters, page: int, size: int) -> list[QueueRow]:
    query = select(results.c.number).where(*_conditions(filters)).order_by(*_ORDER)
    numbers = connection.scalars(query.limit(size).offset((page - 1) * size)).all()
    return matching(connection, results.c.number.in_(numbers))


def neighbour(connection: Connection, filters: Filters, of: QueueRow, *, back: bool) -> int | None:
    """The number of the case after `of` in a view, or before it. `of` need not be in the view."""
    place, own = tuple_(*_ORDER), (of.urgency, of.number)
    query = select(results.c.number).where(
        *_conditions(filters), place < own if back else place > own
    )
    query = query.where(results.c.number != of.number)
    number: int | None = connection.scalar(
        query.order_by(*(column.desc() if back else column for column in _ORDER)).limit(1)
    )
    return number


def get_case(connection: Connection, number: int, *, confidential: bool) -> StoredCase:
    """A case by number. Without `confidential`, a confidential case is not found."""
    rows = _listed(connection, select(*_LISTED).where(results.c.number == number))
    if not rows or (rows[0].confidential and not confidential):
        raise NotFound(f"There is no case {number}. It may have been purged.")
    return with_results(connection, rows)[0]


def with_results(connection: Connection, rows: Sequence[QueueRow]) -> list[StoredCase]:
    """Loads the current result of each row. The rows must come from the same transaction."""
    current = select(versions.c.result, versions.c.body).join(results)
    current = current.where(versions.c.version == results.c.version)
    bodies: dict[int, bytes] = {}
    for some in in_slices([row.number for row in rows]):
        bodies.update(connection.execute(current.where(results.c.number.in_(some))).all())
    return [StoredCase(row, load_result(bodies[row.number])) for row in rows]


def every_case(store: Store, filters: Filters, *more: ColumnElement[bool]) -> Iterator[StoredCase]:
    """All the cases of a view in order, loaded a few at a time, with no transaction in between."""
    with store.reading() as connection:
        query = select(results.c.number).where(*_conditions(filters), *more).order_by(*_ORDER)
        numbers = connection.scalars(query).all()
    for some in in_slices(numbers):
        with store.reading() as connection:
            found = with_results(connection, matching(connection, results.c.number.in_(some)))
        yield from found


def matching(connection: Connection, *conditions: ColumnElement[bool]) -> list[QueueRow]:
    return _listed(connection, select(*_LISTED).where(*conditions).order_by(*_ORDER))


def first_matching(
    connection: Connection, most: int, *conditions: ColumnElement[bool]
) -> list[QueueRow]:
    return _listed(connection, select(*_LISTED).where(*conditions).order_by(*_ORDER).limit(most))


def tagged(kind: str, values: Collection[str]) -> ColumnElement[bool]:
    """The condition that a result has a tag of this kind, with one of these values."""
    found = select(tags.c.result).where(tags.c.kind == kind, tags.c.value.in_(list(values)))
    return results.c.number.in_(found)


def groups_of_batch(batch: int) -> Select[Any]:
    """A query for the groups that a batch's files are in, or that were last checked for it."""
    own = select(held_files.c.file_group).join(batch_files).where(batch_files.c.batch == batch)
    return select(groups.c.number).where(groups.c.number.in_(own) | (groups.c.batch == batch))


def on_the_same_file(connection: Connection, case: QueueRow, source: str) -> list[QueueRow]:
    """Results of another kind that cite the file, such as a stub's borrower. Empty if many do."""
    alike = select(*_LISTED).where(tagged("source", [source_tag(source)]), ~results.c.confidential)
    alike = alike.where(results.c.file_group == case.file_group, results.c.kind != case.kind)
    found = with_results(connection, _listed(connection, alike.limit(_NAMESAKES)))
    related = [row for row, result in found if source in result.sources]
    return related if len(related) <= _RELATED else []


def finding_codes(connection: Connection, *, confidential: bool) -> list[str]:
    """The finding codes that occur in the ordinary queue, or in the confidential one."""
    kinds = (finding_tag(severity, confidential) for severity in _SEVERITIES)
    return sorted({code for kind in kinds for code in _tag_values(connection, kind)})


def _tag_values(connection: Connection, kind: str) -> Sequence[str]:
    """The distinct values of a kind of tag. It skips through the index; DISTINCT reads it all."""
    least = select(tags.c.value).where(tags.c.kind == kind).order_by(tags.c.value).limit(1)
    found = select(least.scalar_subquery().label("value")).cte(recursive=True)
    following = least.where(tags.c.value > found.c.value).correlate(found).scalar_subquery()
    found = found.union_all(select(following).where(found.c.value.is_not(None)))
    return connection.scalars(select(found.c.value).where(found.c.value.is_not(None))).all()


def _conditions(filters: Filters) -> list[ColumnElement[bool]]:
    chosen: dict[ColumnElement[Any], object] = {
        results.c.confidential: filters.confidential,
        results.c.check_name: filters.check,
        CHANGE.element: filters.change,
    }
    conditions = [column == value for column, value in chosen.items() if value is not None]
    if filters.status is not None:
        conditions.append(results.c.status.in_(filters.statuses))
    if filters.review is not None:
        marked = filters.review == "marked"
        conditions.append(
            results.c.review != "open" if marked else results.c.review == filters.review
        )
    # An ended case shows only in a view of changes.
    if filters.change is None:
        conditions.append(~results.c.ended)
    if filters.workspace is not None:
        named = select(workspaces.c.number).filter_by(name_key=name_key(filters.workspace))
        conditions.append(results.c.workspace == named.scalar_subquery())
    if filters.batch is not None:
        conditions.append(results.c.file_group.in_(groups_of_batch(filters.batch)))
    # Folding leaves only letters and digits, so no wildcard gets through.
    words = map(fold, (filters.q or "").split())
    conditions += [results.c.search.like(f"%{word}%") for word in words]
    if filters.finding:
        severities = [filters.severity] if filters.severity else _SEVERITIES
        kinds = [finding_tag(severity, filters.confidential) for severity in severities]
        found = select(tags.c.result).where(tags.c.kind.in_(kinds))
        conditions.append(results.c.number.in_(found.where(tags.c.value == filters.finding)))
    return conditions


def _listed(connection: Connection, query: Select[Any]) -> list[QueueRow]:
    rows = [QueueRow(**row._mapping) for row in connection.execute(query)]
    return [row._replace(at_stake=Decimal(row.at_stake)) if row.at_stake else row for row in rows]
