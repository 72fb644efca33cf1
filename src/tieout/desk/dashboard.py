"""Volumes, findings by code, and how often reviewers call them false alarms."""

from collections import Counter
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from pydantic import BaseModel, Field
from sqlalchemy import Connection, func, select

from tieout.core.results import STATUSES
from tieout.store.columns import now
from tieout.store.results import NEEDS_A_PERSON
from tieout.store.schema import audit, results, tags

_DAYS = 30


class Alarms(BaseModel):
    """A count of results, with how people have marked them."""

    results: int = 0
    marked: int = Field(default=0, description="Those that a person has marked in any way.")
    false_alarms: int = 0

    @property
    def false_share(self) -> float | None:
        """False alarms as a share of the marked results. None until one is marked."""
        return self.false_alarms / self.marked if self.marked else None

    def add(self, review: str, count: int) -> None:
        self.results += count
        self.marked += count * (review != "open")
        self.false_alarms += count * (review == "false_alarm")


class Day(BaseModel):
    """One day's activity."""

    day: date
    checked: int = Field(description="New results and new versions from batches.")
    marked: int


class Dashboard(BaseModel):
    """The figures of the dashboard. Confidential results are in none of them."""

    results: int
    waiting: int = Field(description="Unreadable, undecided or attention, and not yet marked.")
    by_check: dict[str, dict[str, int]] = Field(description="By check, then by status.")
    alarms: Alarms = Field(description="Results with a finding that needs action.")
    marks: Alarms = Field(description="All results.")
    by_finding: dict[str, Alarms]
    days: list[Day] = Field(description=f"The last {_DAYS} days; in the API, those of UTC.")


def dashboard_of(connection: Connection, zone: tzinfo = UTC) -> Dashboard:
    groups = (results.c.check_name, results.c.status, results.c.review)
    shown = ~results.c.confidential, ~results.c.ended
    counts = select(*groups, func.count()).where(*shown).group_by(*groups)
    by_check: dict[str, dict[str, int]] = {}
    waiting, marks = 0, Alarms()
    for check, status, review, count in connection.execute(counts.order_by(groups[0].nulls_last())):
        by_check.setdefault(check or "other", dict.fromkeys(STATUSES, 0))[status] += count
        waiting += count * (review == "open" and status in NEEDS_A_PERSON)
        marks.add(review, count)
    return Dashboard(
        results=sum(sum(statuses.values()) for statuses in by_check.values()),
        waiting=waiting,
        by_check=by_check,
        alarms=_alarms(connection),
        marks=marks,
        by_finding=_by_finding(connection),
        days=_days(connection, zone),
    )


def _alarms(connection: Connection) -> Alarms:
    alarmed = results.c.number.in_(select(tags.c.result).where(tags.c.kind == "action"))
    query = select(results.c.review, func.count()).where(~results.c.confidential, alarmed)
    alarms = Alarms()
    for review, count in connection.execute(query.group_by(results.c.review)):
        alarms.add(review, count)
    return alarms


def _by_finding(connection: Connection) -> dict[str, Alarms]:
    query = select(tags.c.value, results.c.review, func.count()).join_from(tags, results)
    query = query.where(tags.c.kind == "action", ~results.c.confidential)
    found: dict[str, Alarms] = {}
    for code, review, count in connection.execute(query.group_by(tags.c.value, results.c.review)):
        found.setdefault(code, Alarms()).add(review, count)
    return dict(sorted(found.items(), key=lambda item: (-item[1].results, item[0])))


def _days(connection: Connection, zone: tzinfo) -> list[Day]:
    today = now().astimezone(zone).date()
    found = []
    for day in (today - timedelta(back) for back in reversed(range(_DAYS))):
        start, end = (
            datetime.combine(on, time.min, zone).astimezone(UTC) for on in (day, day + timedelta(1))
        )
        query = select(audit.c.action, func.count()).group_by(audit.c.action)
        query = query.where(audit.c.at >= start, audit.c.at < end, ~audit.c.confidential)
        counts = Counter(dict(connection.execute(query).all()))
        found.append(Day(day=day, checked=counts["checked"], marked=counts["marked"]))
    return found
