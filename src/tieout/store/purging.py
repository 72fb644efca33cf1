"""Removes old batches, and every trace of their documents."""

import re
from datetime import datetime, time, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, union

from tieout.core.dates import add_months
from tieout.core.errors import UsageError
from tieout.core.words import counted
from tieout.intake.dates import parse_date
from tieout.store import audit, schema
from tieout.store.database import Store
from tieout.store.errors import StoreFailed

# A bare "m" is left out: it may mean minutes or months.
_AGE = re.compile(r"([0-9]{1,5})\s*(?:(d|days?|)|(w|wks?|weeks?)|(mos?|months?)|(y|yrs?|years?))")


class Purged(NamedTuple):
    batches: int
    results: int
    files: int

    def __str__(self) -> str:
        batches = counted(self.batches, "batch", "batches")
        return f"{batches}, {counted(self.results, 'result')} and {counted(self.files, 'file')}"


def cutoff(older_than: str, now: datetime) -> datetime:
    """The moment that an age or a date stands for. Months and years are the calendar's."""
    try:
        if age := _AGE.fullmatch(older_than.strip().lower()):
            return _ago(age, now)
        moment = datetime.combine(parse_date(older_than), time(), now.tzinfo)
    except (ValueError, OverflowError) as error:
        raise UsageError(
            f'--older-than reads like 90d, 12w, 6mo, 5y or YYYY-MM-DD, not "{older_than}".'
        ) from error
    if moment > now:
        raise UsageError(f"--older-than {older_than} is in the future. 0d purges everything.")
    return moment


def _ago(age: re.Match[str], now: datetime) -> datetime:
    count, _, weeks, months, years = age.groups()
    if months or years:
        day = add_months(now.date(), -int(count) * (12 if years else 1))
        return datetime.combine(day, now.timetz())
    return now - timedelta(int(count) * (7 if weeks else 1))


def purge(store: Store, before: datetime, actor: str, *, dry_run: bool = False) -> Purged:
    """Remove the batches last saved before then, and all that only they account for."""
    if dry_run:
        with store.writing() as connection, connection.begin_nested() as trial:
            purged = _delete(connection, before)
            trial.rollback()
        return purged
    with store.writing() as connection:
        purged = _delete(connection, before)
        summary = f"Purged {purged}, saved before {before:%Y-%m-%d %H:%M} UTC"
        audit.record(connection, audit.Event(actor, "purged", summary))
    _wipe_free_space(store)
    return purged


def _delete(connection: Connection, before: datetime) -> Purged:
    batches, results, files, trail = schema.batches, schema.results, schema.files, schema.audit
    old = select(batches.c.number).where(batches.c.saved_at < before)
    cases = select(results.c.number).where(results.c.batch.in_(old))
    # A case that lives on keeps people's comments, and loses the figures of its old versions.
    entries = union(
        select(trail.c.number).where(trail.c.result.in_(cases)),
        select(trail.c.number).where(trail.c.batch.in_(old), trail.c.action != "marked"),
    )
    details = schema.audit_details
    connection.execute(delete(details).where(details.c.entry.in_(entries)))
    results_gone = connection.execute(delete(results).where(results.c.batch.in_(old))).rowcount
    batches_gone = connection.execute(delete(batches).where(batches.c.saved_at < before)).rowcount
    used = select(schema.batch_files).where(schema.batch_files.c.digest == files.c.digest).exists()
    # A file that is newer may be part of an upload still under way.
    files_gone = connection.execute(delete(files).where(~used, files.c.stored_at < before)).rowcount
    held = select(files.c.digest).where(files.c.digest == schema.pages.c.digest).exists()
    connection.execute(delete(schema.pages).where(~held))
    answers, tags = schema.answers, schema.tags
    asked = select(tags).where(tags.c.kind == "question", tags.c.value == answers.c.question)
    connection.execute(delete(answers).where(~asked.exists(), answers.c.given_at < before))
    return Purged(batches_gone, results_gone, files_gone)


def _wipe_free_space(store: Store) -> None:
    """A deleted row stays in the database's files until they are rewritten."""
    with store.outside_transactions() as connection:
        if store.path is None:
            connection.exec_driver_sql(f"VACUUM FULL {', '.join(schema.metadata.tables)}")
            return
        connection.exec_driver_sql("VACUUM")
        if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
            raise StoreFailed("The rows are gone, but the journal was in use. Run the purge again.")
