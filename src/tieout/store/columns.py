"""Column types that behave alike on SQLite and PostgreSQL."""

from datetime import UTC, datetime

from isal import isal_zlib
from sqlalchemy import DateTime, Dialect, LargeBinary, Text, TypeDecorator


def now() -> datetime:
    return datetime.now(UTC)


def pack(data: bytes) -> bytes:
    """Compresses in zlib's format, which isal writes three times as fast as zlib does."""
    return isal_zlib.compress(data, 1)


def unpack(data: bytes) -> bytes:
    return isal_zlib.decompress(data)


class Moment(TypeDecorator[datetime]):
    """A time in UTC, whatever the zone of the server or the database."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Words(TypeDecorator[str]):
    """Text from a document or a person, less NULs and half surrogates, which databases refuse."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", " ").encode(errors="replace").decode()


class Packed(TypeDecorator[bytes]):
    """Bytes, kept compressed."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return None if value is None else pack(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return None if value is None else unpack(value)
