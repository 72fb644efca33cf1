"""Checks financial paperwork against a rulebook and shows the line behind every figure.

The names in `__all__` are the public API. Everything else may change between releases.
"""

import os
from typing import TYPE_CHECKING

from tieout.core.errors import TieoutError, UsageError
from tieout.core.evidence import Evidence
from tieout.core.questions import Reading
from tieout.core.results import Alternative, Finding, Result
from tieout.core.serial import to_json
from tieout.version import __version__

if TYPE_CHECKING:
    from tieout.api import check

# onnxruntime reports to Microsoft and stores a device id unless this is set before it is imported.
# Every process that runs tieout's code, a worker too, passes here first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__all__ = [
    "Alternative",
    "Evidence",
    "Finding",
    "Reading",
    "Result",
    "TieoutError",
    "UsageError",
    "__version__",
    "check",
    "to_json",
]


def __getattr__(name: str) -> object:
    """The pipeline is imported on first use, so that `tieout --version` starts at once."""
    if name != "check":
        raise AttributeError(f"module 'tieout' has no attribute '{name}'")
    from tieout.api import check

    return check
