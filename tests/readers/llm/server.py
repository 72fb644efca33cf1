"""A stand-in for a provider, on loopback, that speaks both wire formats.

    with serving(lambda request: request.answer()) as server:
        server.configure(monkeypatch, "anthropic")
        open_llm_reader().read(questions)
        server.requests

`respond` returns a dict or a string (the model's reply), a `Completion` or a `Raw`.
"""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PROVIDERS = ("openai", "anthropic")
KEY = "sk-test-0123456789abcdef"

_STOPS = {
    "complete": ("stop", "end_turn"),
    "cut_off": ("length", "max_tokens"),
    "refused": ("content_filter", "refusal"),
}


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def is_anthropic(self):
        return self.path.endswith("/messages")

    @property
    def system(self):
        if self.is_anthropic:
            return self.body["system"][0]["text"]
        return self.body["messages"][0]["content"]

    @property
    def user(self):
        return self.body["messages"][-1]["content"]

    @property
    def schema(self):
        if self.is_anthropic:
            return self.body["output_config"]["format"]["schema"]
        return self.body["response_format"]["json_schema"]["schema"]

    @property
    def labels(self):
        return self.schema["properties"]["label"]["enum"]

    def answer(self, label=None, also_possible=(), **keys):
        """A reply that fits this question's schema: by default, sure that nothing changed."""
        blank = dict.fromkeys(self.schema["properties"], "")
        if "grounds" in blank:
            blank["grounds"] = json.loads(self.user)["note"]
        doubts = {name: name in also_possible for name in self.labels}
        return blank | {"label": label or self.labels[0], "also_possible": doubts} | keys


@dataclass
class Completion:
    """A reply that used 100 input tokens (60 cached) and 20 output tokens (5 reasoning)."""

    reply: dict | str
    stop: str = "complete"

    def body(self, request):
        text = self.reply if isinstance(self.reply, str) else json.dumps(self.reply)
        finish_reason, stop_reason = _STOPS[self.stop]
        if request.is_anthropic:
            usage = {"input_tokens": 30, "output_tokens": 20}
            usage |= {"cache_read_input_tokens": 60, "cache_creation_input_tokens": 10}
            usage |= {"output_tokens_details": {"thinking_tokens": 5}}
            content = [{"type": "thinking", "thinking": "..."}, {"type": "text", "text": text}]
            return {"content": content, "stop_reason": stop_reason, "usage": usage}
        usage = {"prompt_tokens": 100, "prompt_tokens_details": {"cached_tokens": 60}}
        usage |= {"completion_tokens": 20, "completion_tokens_details": {"reasoning_tokens": 5}}
        choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
        return {"choices": [choice], "usage": usage}


@dataclass
class Raw:
    """Any HTTP response."""

    status: int
    body: dict | str = ""
    headers: dict = field(default_factory=dict)


def error(status, message="Something went wrong", headers=None, **details):
    """An error that asks for no wait before a retry, unless `headers` says otherwise."""
    body = {"error": {"message": message, **details}}
    return Raw(status, body, {"Retry-After": "0"} if headers is None else headers)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        self.server.requests.append(request)
        response = self.server.respond(request)
        if not isinstance(response, Raw | Completion):
            response = Completion(response)
        if isinstance(response, Completion):
            response = Raw(200, response.body(request))
        with suppress(ConnectionError):
            self._send(response)

    def _send(self, response):
        text = response.body if isinstance(response.body, str) else json.dumps(response.body)
        data = text.encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(data)}
        self.send_response(response.status)
        for name, value in (headers | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self, respond):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond = respond
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def script(self, *responses):
        """Give these responses in turn, and then the answer that changes nothing."""
        waiting = list(responses)
        self.respond = lambda request: waiting.pop(0) if waiting else request.answer()

    def configure(self, monkeypatch, provider="openai", **settings):
        """Point tieout here. `max_calls_per_day=3` sets TIEOUT_MAX_CALLS_PER_DAY."""
        chosen = {"provider": provider, "model": "test-model", "base_url": self.url, "api_key": KEY}
        for name, value in (chosen | settings).items():
            monkeypatch.setenv(f"TIEOUT_{name.upper()}", str(value))


@contextmanager
def serving(respond=Request.answer):
    with Server(respond) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True)
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
