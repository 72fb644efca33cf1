"""What a check needs from a document whose layout it does not know.

Only the LLM reader fills a form, and only when the user asks for that.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tieout.core.evidence import Evidence


class Form(NamedTuple):
    """Single values and tables to copy out, each described for the model by name."""

    description: str
    values: Mapping[str, str]
    tables: Mapping[str, Mapping[str, str]]


class Quoted(NamedTuple):
    """A value as printed, and where it was found."""

    text: str
    evidence: Evidence


class FilledForm(NamedTuple):
    """A form with the values that a model copied out, less any that the source does not hold."""

    source: str
    values: Mapping[str, Quoted]
    tables: Mapping[str, Sequence[Mapping[str, Quoted]]]
