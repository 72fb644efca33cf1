"""Receives a response from either SDK."""

import time
from collections.abc import Callable, Iterable
from typing import Annotated, TypeVar

import httpx2
from pydantic import BaseModel, Field, ValidationError

from tieout.core.limits import MEGABYTE
from tieout.readers.llm.calls import ProviderError, Reply, Stop

Body = TypeVar("Body", bound=BaseModel)
Tokens = Annotated[int | None, Field(ge=0, lt=10**9)]

# An SDK with no key goes looking for one. A server that needs none ignores this.
NO_KEY = "no-key"


def receive(
    chunks: Iterable[bytes], seconds: float, shape: type[Body], to_reply: Callable[[Body], Reply]
) -> Reply:
    """Read a response within limits, and check its shape, which the SDKs do not."""
    deadline = time.monotonic() + seconds
    body = bytearray()
    try:
        for chunk in chunks:
            body += chunk
            if len(body) > MEGABYTE:
                return Reply(Stop.OVERSIZED)
            if time.monotonic() > deadline:
                raise ProviderError("the reply took too long")
    except httpx2.HTTPError as error:
        raise ProviderError("the reply broke off") from error
    try:
        return to_reply(shape.model_validate_json(body))
    except ValidationError:
        return Reply(Stop.MALFORMED, body.decode(errors="replace"))


def refusal(response: httpx2.Response) -> ProviderError:
    """The error for a request that the server answered with an error."""
    return ProviderError(response.text, response.status_code, response.headers)


def silence(error: Exception) -> ProviderError:
    """The error for a request that got no answer."""
    return ProviderError(str(error.__cause__ or "") or str(error))
