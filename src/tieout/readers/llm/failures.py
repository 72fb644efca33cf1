"""What a provider's error means: try again, give up on this prompt, or stop calling."""

import json
import math
import random
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus

from tieout.readers.llm.calls import ProviderError
from tieout.readers.llm.settings import Settings

_LONGEST_WAIT = 120
_ATTEMPTS, _FIRST_BACKOFF = 3, 0.5
# Rate limits are counted by the minute, so these waits add up to more than one.
_LIMITED_ATTEMPTS, _FIRST_LIMITED_BACKOFF = 5, 6.0
_LONGEST_QUOTE = 200
_PASSING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)

# Servers differ in the status that they give these, so the wording decides.
_TOO_LONG = re.compile(r"context[ _](?:size|length|window)|(?:prompt|input) is too long", re.I)
_NO_MODEL = re.compile(
    r"model_not_found|(?:invalid|unknown) model|\bmodel\b.{0,120}(?:not found|does not exist)", re.I
)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance", re.I)


def is_too_long(error: ProviderError) -> bool:
    return error.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE or bool(
        _TOO_LONG.search(error.message)
    )


def lasting_cause(error: ProviderError, settings: Settings) -> str | None:
    """Why every further call would fail too, with the remedy."""
    host, status = settings.host, error.status
    no_model = status != HTTPStatus.UNAUTHORIZED and _NO_MODEL.search(error.message)
    # The server's own words may quote part of the key.
    if status == HTTPStatus.UNAUTHORIZED:
        return f"{host} rejected the key (HTTP 401). Check TIEOUT_API_KEY."
    if status == HTTPStatus.FORBIDDEN and no_model:
        return f'{host} does not let this key use "{settings.model}". Check TIEOUT_MODEL.'
    if status == HTTPStatus.FORBIDDEN:
        return f"{host} refused access (HTTP 403). Check TIEOUT_API_KEY and what it may do."
    if status == HTTPStatus.NOT_FOUND or no_model:
        return (
            f'{host} has no model "{settings.model}" at that address. '
            "Check TIEOUT_MODEL and TIEOUT_BASE_URL."
        )
    if status == HTTPStatus.PAYMENT_REQUIRED or _NO_CREDIT.search(error.message):
        return f"{host} says that the account has no credit left. Check its billing."
    if status is not None and HTTPStatus.MULTIPLE_CHOICES <= status < HTTPStatus.BAD_REQUEST:
        return f"{host} redirects elsewhere, and tieout does not follow. Check TIEOUT_BASE_URL."
    if (wait := _retry_after(error) or 0) > _LONGEST_WAIT:
        return f"{host} asks for a wait of {wait:,.0f} seconds. Run the check again after that."
    return None


def seconds_before_retry(error: ProviderError, attempt: int) -> float | None:
    """How long to wait before trying again. None where trying again would not help."""
    status = error.status
    passing = status is None or status in _PASSING or status >= HTTPStatus.INTERNAL_SERVER_ERROR
    if not {"true": True, "false": False}.get(error.headers.get("x-should-retry", ""), passing):
        return None
    asked = _retry_after(error)
    first = _FIRST_LIMITED_BACKOFF if status == HTTPStatus.TOO_MANY_REQUESTS else _FIRST_BACKOFF
    return first * 2.0**attempt * random.uniform(0.75, 1) if asked is None else asked


def attempts_for(error: ProviderError) -> int:
    return _LIMITED_ATTEMPTS if error.status == HTTPStatus.TOO_MANY_REQUESTS else _ATTEMPTS


def describe(error: ProviderError, settings: Settings) -> str:
    """The failure in one short, printable line, without the key."""
    words = error.message
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        words = str(json.loads(words)["error"]["message"])
    if settings.api_key:
        words = words.replace(settings.api_key, "[key]")
    words = "".join(filter(str.isprintable, " ".join(words.split())))[:_LONGEST_QUOTE].rstrip(".")
    what = "did not answer" if error.status is None else f"answered HTTP {error.status}"
    return f"{settings.host} {what} ({words})." if words else f"{settings.host} {what}."


def _retry_after(error: ProviderError) -> float | None:
    for header, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(ValueError):
            seconds = float(error.headers.get(header, "")) / per_second
            if math.isfinite(seconds):
                return max(seconds, 0)
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(error.headers.get("retry-after", ""))
        return max(moment.timestamp() - time.time(), 0)
    return None
