"""Logs a fault of tieout's own without the text of any document."""

import logging
import traceback

_log = logging.getLogger(__name__)


def log_failure(doing: str, error: BaseException) -> str:
    """Returns what to tell the user. The error's message may quote a file, so it is left out."""
    kind = type(error).__name__
    _log.error("%s failed (%s)\n%s", doing, kind, "".join(traceback.format_tb(error.__traceback__)))
    return f"tieout failed ({kind}). Please report this; the server's log shows where."
