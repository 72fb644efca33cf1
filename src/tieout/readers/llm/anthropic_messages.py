"""Sends a prompt through Anthropic's Messages API."""

import anthropic
import httpx2
from pydantic import BaseModel

from tieout.readers.llm import wire
from tieout.readers.llm.calls import Prompt, Reply, Stop, Usage
from tieout.readers.llm.settings import Settings

_STOPS = {
    "end_turn": Stop.COMPLETE,
    "max_tokens": Stop.CUT_OFF,
    "model_context_window_exceeded": Stop.CUT_OFF,
    "schema_enforcement_failed": Stop.OFF_SCHEMA,
    "refusal": Stop.REFUSED,
}


class _Details(BaseModel):
    thinking_tokens: wire.Tokens = None


class _Usage(BaseModel):
    input_tokens: wire.Tokens = None
    cache_read_input_tokens: wire.Tokens = None
    cache_creation_input_tokens: wire.Tokens = None
    output_tokens: wire.Tokens = None
    output_tokens_details: _Details | None = None


class _Block(BaseModel):
    type: str
    text: str = ""


class _Message(BaseModel):
    content: list[_Block]
    stop_reason: str
    usage: _Usage | None = None


class AnthropicMessages:
    def __init__(self, settings: Settings, http: httpx2.Client) -> None:
        self._settings = settings
        key = settings.api_key or wire.NO_KEY
        self._sdk = anthropic.Anthropic(
            api_key=key,
            # The SDK sends the key as a bearer token, but a gateway may read only this header.
            default_headers={"X-Api-Key": key},
            base_url=settings.base_url,
            http_client=http,
            timeout=http.timeout,
            max_retries=0,
            open_telemetry=False,
        )

    def send(self, prompt: Prompt) -> Reply:
        try:
            with self._sdk.messages.with_streaming_response.create(
                model=self._settings.model,
                system=[
                    {"type": "text", "text": prompt.system, "cache_control": {"type": "ephemeral"}}
                ],
                messages=[{"role": "user", "content": prompt.user}],
                output_config={"format": {"type": "json_schema", "schema": dict(prompt.schema)}},
                max_tokens=prompt.max_tokens,
            ) as response:
                return wire.receive(response.iter_bytes(), self._settings.timeout, _Message, _reply)
        except anthropic.APIStatusError as error:
            raise wire.refusal(error.response) from None
        except (anthropic.APIConnectionError, httpx2.HTTPError) as error:
            raise wire.silence(error) from None


def _reply(message: _Message) -> Reply:
    usage = message.usage or _Usage()
    cached = usage.cache_read_input_tokens or 0
    return Reply(
        _STOPS.get(message.stop_reason, Stop.MALFORMED),
        "".join(block.text for block in message.content if block.type == "text"),
        Usage(
            # Anthropic counts what it read from its cache, and wrote to it, apart from the input.
            input_tokens=(usage.input_tokens or 0)
            + cached
            + (usage.cache_creation_input_tokens or 0),
            cached_tokens=cached,
            output_tokens=usage.output_tokens or 0,
            reasoning_tokens=(usage.output_tokens_details or _Details()).thinking_tokens or 0,
        ),
    )
