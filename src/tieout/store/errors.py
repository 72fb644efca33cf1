"""What the store refuses, beyond a plain `UsageError`."""

from tieout.core.errors import TieoutError, UsageError


class NotFound(UsageError):
    """There is no such thing, or this person may not know of it."""


class Conflict(UsageError):
    """Someone else changed the case after this person opened it."""


class StoreFailed(TieoutError):
    """The database cannot be reached or written."""
