"""Why the desk turns a person away."""

from tieout.core.errors import UsageError


class NotSignedIn(UsageError):
    pass


class NotAllowed(UsageError):
    pass


class Throttled(UsageError):
    pass
