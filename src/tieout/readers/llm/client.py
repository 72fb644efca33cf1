"""Puts one prompt to the model: masked, cached, capped, retried and recorded."""

import hashlib
import json
import re
import threading
import time
from functools import cached_property
from typing import TYPE_CHECKING

from tieout.readers.llm import failures
from tieout.readers.llm.calls import Call, Json, Prompt, ProviderError, Reply, Stop
from tieout.readers.llm.privacy import mask_outgoing
from tieout.readers.llm.settings import Settings
from tieout.readers.llm.store import ReplyCache

if TYPE_CHECKING:
    from tieout.readers.llm.providers import Provider

_CHARACTERS_PER_TOKEN = 16
_FAILURES_IN_A_ROW = 3
# A shorter key is a stand-in such as "none", which an honest reply may contain.
_SHORTEST_REAL_KEY = 8
_FENCED = re.compile(r"\s*```(?:json)?(.*)```\s*", re.DOTALL)

_UNREAD = "What the LLM did not read is treated as unsure."
_UNUSABLE = {
    Stop.CUT_OFF: "A reply was cut off. Thinking counts too, so raise TIEOUT_MAX_TOKENS.",
    Stop.REFUSED: "The model refused to answer.",
    Stop.MALFORMED: "A reply was not in the form asked for. The model needs structured output.",
    Stop.OFF_SCHEMA: "The model strayed from the form in one reply. Another run asks again.",
    Stop.OVERSIZED: "A reply was far too long.",
    Stop.PROMPT_TOO_LONG: "A text was too long for the model's context.",
}


class Client:
    """Makes the calls to one model.

    Safe to share between threads. No failure of the provider raises: see `warnings`.
    """

    def __init__(self, settings: Settings, *, use_cache: bool = True) -> None:
        self.settings = settings
        self.use_cache = use_cache
        self.calls: list[Call] = []
        self.warnings: list[str] = []
        self.halted = False
        """Whether it has stopped calling. The cache still answers."""
        self._store = ReplyCache()
        self._lock = threading.Lock()
        self._one_at_a_time = threading.Lock()
        self._has_answered = False
        self._failures = 0
        self._wasted = 0
        self._not_before = 0.0
        if settings.is_exposed:
            self.warn(f"Text goes to {settings.host} unencrypted. Prefer an https:// address.")

    def ask(self, system: str, user: str, schema: Json, *, max_tokens: int = 0) -> Call:
        """The model's reply to `user`, whose tax ids and account numbers are masked first.

        `max_tokens` is for a reply that may need more than the settings allow.
        """
        started = time.perf_counter()
        prompt = Prompt(
            system, mask_outgoing(user), schema, max(max_tokens, self.settings.max_tokens)
        )
        prompt_hash = self._hash(prompt)
        cached = self._store.recall(prompt_hash) if self.use_cache else None
        reply, data = _checked(cached, prompt) if cached else self._fetch(prompt)
        if data is not None and self.use_cache and not cached:
            self._store.keep(prompt_hash, reply)
        sizes = {"system": len(system), "schema": len(json.dumps(schema)), "user": len(user)}
        seconds = time.perf_counter() - started
        call = Call(
            data=data,
            reply=reply.text,
            stop=reply.stop,
            usage=reply.usage,
            seconds=seconds,
            from_cache=bool(cached),
            characters=sizes,
        )
        self.calls.append(call)
        return call

    def warn(self, message: str) -> None:
        with self._lock:
            if message not in self.warnings:
                self.warnings.append(message)

    @cached_property
    def _provider(self) -> "Provider":
        from tieout.readers.llm.providers import open_provider

        return open_provider(self.settings)

    def _hash(self, prompt: Prompt) -> str:
        # A complete reply does not depend on the cap, so raising that pays for nothing twice.
        asked = [self.settings.provider, self.settings.base_url, self.settings.model]
        asked += [prompt.system, prompt.user, json.dumps(prompt.schema)]
        return hashlib.sha256(json.dumps(asked).encode()).hexdigest()

    def _fetch(self, prompt: Prompt) -> tuple[Reply, Json | None]:
        # Until one reply has been usable, calls go singly: a wrong key costs one request.
        with self._one_at_a_time:
            if not self._has_answered:
                return self._judged(self._send_with_retries(prompt), prompt)
        return self._judged(self._send_with_retries(prompt), prompt)

    def _judged(self, reply: Reply, prompt: Prompt) -> tuple[Reply, Json | None]:
        """Checks a reply. Unusable ones are paid for too, so several in a row end the calls."""
        reply, data = _checked(reply, prompt)
        if reply.stop in _UNUSABLE:
            self.warn(f"{_UNUSABLE[reply.stop]} {_UNREAD}")
        if data is not None:
            self._has_answered, self._wasted = True, 0
        elif reply.stop in _UNUSABLE and reply.stop is not Stop.PROMPT_TOO_LONG:
            with self._lock:
                self._wasted += 1
            if self._wasted >= _FAILURES_IN_A_ROW:
                self._halt(f"{_FAILURES_IN_A_ROW} replies in a row were unusable.")
        return reply, data

    def _send_with_retries(self, prompt: Prompt) -> Reply:
        """Sends the prompt. Nothing else retries, so that each request counts towards the cap."""
        attempt = 0
        while self._may_send():
            try:
                return self._send(prompt)
            except ProviderError as error:
                if stop := self._give_up(error, attempt):
                    return Reply(stop)
            attempt += 1
        return Reply(Stop.FAILED if attempt else Stop.NOT_SENT)

    def _may_send(self) -> bool:
        while not self.halted and (wait := self._not_before - time.monotonic()) > 0:
            time.sleep(wait)
        if self.halted:
            return False
        cap = self.settings.max_calls_per_day
        allowed = self._store.reserve_call(cap)
        if not allowed:
            self.warn(
                f"Today's cap on calls is reached (TIEOUT_MAX_CALLS_PER_DAY={cap}). {_UNREAD}"
            )
        return allowed

    def _send(self, prompt: Prompt) -> Reply:
        reply = self._provider.send(prompt)
        self._failures = 0
        self._store.add_usage(reply.usage)
        if len(self.settings.api_key) < _SHORTEST_REAL_KEY:
            return reply
        return reply._replace(text=reply.text.replace(self.settings.api_key, "[key]"))

    def _give_up(self, error: ProviderError, attempt: int) -> Stop | None:
        """How this call ends, or None once a retry is scheduled."""
        if failures.is_too_long(error):
            return Stop.PROMPT_TOO_LONG
        if cause := failures.lasting_cause(error, self.settings):
            self._halt(cause)
            return Stop.FAILED
        wait = failures.seconds_before_retry(error, attempt)
        with self._lock:
            # A server that asks one worker to wait is asking them all.
            self._not_before = max(self._not_before, time.monotonic() + (wait or 0))
            if wait is not None and attempt + 1 < failures.attempts_for(error):
                return None
            self._failures += 1
            failed = self._failures
        if failed == 1:
            self.warn(f"{failures.describe(error, self.settings)} {_UNREAD}")
        if failed >= _FAILURES_IN_A_ROW:
            self._halt(f"{_FAILURES_IN_A_ROW} calls in a row failed.")
        return Stop.FAILED

    def _halt(self, cause: str) -> None:
        self.halted = True
        self.warn(f"{cause} No more calls are made in this run. {_UNREAD}")


def _checked(reply: Reply, prompt: Prompt) -> tuple[Reply, Json | None]:
    """The reply with its JSON, if it keeps to the schema and the cap. Some servers ignore both."""
    from jsonschema import Draft202012Validator

    if reply.stop is not Stop.COMPLETE:
        return reply, None
    if len(reply.text) > prompt.max_tokens * _CHARACTERS_PER_TOKEN:
        return reply._replace(stop=Stop.OVERSIZED), None
    fenced = _FENCED.fullmatch(reply.text)
    try:
        data = json.loads(fenced[1] if fenced else reply.text)
    except (ValueError, RecursionError):
        data = None
    if isinstance(data, dict) and Draft202012Validator(prompt.schema).is_valid(data):
        return reply, data
    return reply._replace(stop=Stop.MALFORMED), None
