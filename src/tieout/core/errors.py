"""Failures that a user can put right. Each message names the cause and the remedy."""


class TieoutError(Exception):
    """An expected failure, shown without a traceback."""


class UsageError(TieoutError):
    """A wrong call, setting, map or rulebook. Nothing is checked."""


class NotFound(UsageError):
    """There is no such thing, or this person may not know of it."""


class Unreadable(TieoutError):
    """One input cannot be checked. The rest of the run goes on."""

    def __init__(self, place: str, cause: str, remedy: str) -> None:
        super().__init__(place, cause, remedy)
        self.place = place
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}. {self.remedy}."


class BadValue(ValueError):
    """One value cannot be parsed. The caller knows where it stood, and adds that with `at`."""

    def __init__(self, cause: str, remedy: str = "Correct that value and check it again") -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return self.cause

    def at(self, place: str) -> Unreadable:
        return Unreadable(place, self.cause, self.remedy)
