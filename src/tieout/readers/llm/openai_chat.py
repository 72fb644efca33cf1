"""Sends a prompt through OpenAI's chat completions, which Ollama, llama.cpp and vLLM serve too."""

import re

import httpx2
import openai
from pydantic import BaseModel, Field

from tieout.readers.llm import wire
from tieout.readers.llm.calls import Prompt, ProviderError, Reply, Stop, Usage
from tieout.readers.llm.settings import HOSTED, Settings

_STORE = re.compile(r"\bstore\b")
_STOPS = {"stop": Stop.COMPLETE, "length": Stop.CUT_OFF, "content_filter": Stop.REFUSED}


class _Details(BaseModel):
    cached_tokens: wire.Tokens = None
    reasoning_tokens: wire.Tokens = None


class _Usage(BaseModel):
    prompt_tokens: wire.Tokens = None
    completion_tokens: wire.Tokens = None
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class OpenAiChat:
    def __init__(self, settings: Settings, http: httpx2.Client) -> None:
        self._settings = settings
        self._sdk = openai.OpenAI(
            api_key=settings.api_key or wire.NO_KEY,
            base_url=settings.base_url,
            http_client=http,
            timeout=http.timeout,
            max_retries=0,
        )
        # Other servers may read only `max_tokens`, and sample freely unless given a temperature.
        # OpenAI's reasoning models reject both, also when reached through a gateway.
        self._classic = settings.base_url != HOSTED["openai"]
        self._knows_store = True

    def send(self, prompt: Prompt) -> Reply:
        classic, knows_store = self._classic, self._knows_store
        try:
            with self._sdk.chat.completions.with_streaming_response.create(
                model=self._settings.model,
                messages=[
                    {"role": "system", "content": prompt.system},
                    {"role": "user", "content": prompt.user},
                ],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "reply", "schema": dict(prompt.schema), "strict": True},
                },
                max_tokens=prompt.max_tokens if classic else openai.omit,
                temperature=0 if classic else openai.omit,
                max_completion_tokens=openai.omit if classic else prompt.max_tokens,
                # Left out, the project's logging setting decides whether OpenAI keeps the note.
                store=False if knows_store else openai.omit,
            ) as response:
                timeout = self._settings.timeout
                return wire.receive(response.iter_bytes(), timeout, _Completion, _reply)
        except openai.APIStatusError as error:
            refusal = wire.refusal(error.response)
            if classic and error.param in ("max_tokens", "temperature"):
                self._classic = False
                refusal.headers = {"x-should-retry": "true"}
            elif knows_store and self._lacks_store(refusal):
                self._knows_store = False
                refusal.headers = {"x-should-retry": "true"}
            raise refusal from None
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            raise wire.silence(error) from None

    def _lacks_store(self, refusal: ProviderError) -> bool:
        """Whether another maker's server has refused a parameter that it does not have."""
        is_other = self._settings.provider not in HOSTED
        return is_other and refusal.status in (400, 422) and bool(_STORE.search(refusal.message))


def _reply(completion: _Completion) -> Reply:
    choice, usage = completion.choices[0], completion.usage or _Usage()
    refusal = choice.message.refusal
    return Reply(
        Stop.REFUSED if refusal else _STOPS.get(choice.finish_reason, Stop.MALFORMED),
        refusal or choice.message.content or "",
        Usage(
            input_tokens=usage.prompt_tokens or 0,
            cached_tokens=(usage.prompt_tokens_details or _Details()).cached_tokens or 0,
            output_tokens=usage.completion_tokens or 0,
            reasoning_tokens=(usage.completion_tokens_details or _Details()).reasoning_tokens or 0,
        ),
    )
