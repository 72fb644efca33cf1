"""What is asked of a model and what comes back, in the same terms for every provider."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple, TypeAlias

Json: TypeAlias = Mapping[str, Any]


class Stop(StrEnum):
    """How a call ended. Only `COMPLETE` gives an answer."""

    COMPLETE = "complete"
    CUT_OFF = "cut_off"
    REFUSED = "refused"
    MALFORMED = "malformed"
    OFF_SCHEMA = "off_schema"
    """The provider could not hold this one reply to the schema."""
    OVERSIZED = "oversized"
    PROMPT_TOO_LONG = "prompt_too_long"
    FAILED = "failed"
    NOT_SENT = "not_sent"


class Usage(NamedTuple):
    """The tokens that a call used.

    Cached tokens are part of the input, and reasoning tokens part of the output.
    """

    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0


class Prompt(NamedTuple):
    """What is put to a model, with the schema that its reply must follow."""

    system: str
    user: str
    schema: Json
    max_tokens: int


class Reply(NamedTuple):
    """What a model gave back, and why it stopped."""

    stop: Stop
    text: str = ""
    usage: Usage = Usage()


class Call(NamedTuple):
    """The record of one prompt, retries included."""

    data: Json | None
    """The reply, where it is complete and fits the schema."""
    reply: str
    stop: Stop
    usage: Usage
    """For a reply from the cache, what it used when it was made."""
    seconds: float
    from_cache: bool
    characters: Mapping[str, int]
    """The length of each part of the prompt: "system", "schema" and "user"."""


class ProviderError(Exception):
    """The server answered with an error, or (with no `status`) did not answer."""

    def __init__(
        self, message: str, status: int | None = None, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(message)
        self.message = message
        self.status = status
        self.headers = headers or {}


def object_of(properties: Json) -> Json:
    """A JSON schema for an object, in the one form that all providers' structured output takes."""
    return {
        "type": "object",
        "properties": dict(properties),
        "required": list(properties),
        "additionalProperties": False,
    }
