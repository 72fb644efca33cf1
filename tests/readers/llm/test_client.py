import json
import logging
import os
import shutil
import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from tests.readers.llm.server import KEY, Completion, Raw, error, serving
from tieout.core.home import data_folder
from tieout.readers.llm import Stop, Usage, open_llm_reader
from tieout.readers.llm.calls import object_of

SCHEMA = object_of(
    {"label": {"type": "string", "enum": ["yes", "no"]}, "also_possible": {"type": "object"}}
)
YES = {"label": "yes", "also_possible": {"yes": False, "no": False}}


def ask(client, text="A note"):
    return client.ask("Fixed words", text, SCHEMA)


@pytest.fixture
def client(provider):
    return open_llm_reader().client


@pytest.fixture
def waits(monkeypatch):
    """The client's waits, which take no real time."""
    waits = []
    clock = SimpleNamespace(
        sleep=waits.append, monotonic=lambda: sum(waits), perf_counter=time.perf_counter
    )
    monkeypatch.setattr("tieout.readers.llm.client.time", clock)
    return waits


def test_a_call_is_recorded_alike_for_both_providers(client, server):
    call = ask(client)
    assert (call.data, call.reply, call.stop) == (YES, json.dumps(YES), Stop.COMPLETE)
    assert call.usage == Usage(100, 60, 20, 5)
    assert call.characters == {"system": 11, "schema": len(json.dumps(SCHEMA)), "user": 6}
    assert (client.calls, client.warnings, call.from_cache) == ([call], [], False)
    (request,) = server.requests
    assert (request.system, request.user, request.schema) == ("Fixed words", "A note", SCHEMA)


def test_openai_wire_format(server):
    ask(open_llm_reader().client)
    (request,) = server.requests
    assert request.path == "/v1/chat/completions"
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert request.body["response_format"]["json_schema"]["strict"] is True
    assert (request.body["max_tokens"], request.body["temperature"]) == (16_000, 0)
    assert request.body["store"] is False


def test_anthropic_wire_format(server, monkeypatch):
    server.configure(monkeypatch, "anthropic", base_url=f"{server.url}/v1/")
    ask(open_llm_reader().client)
    (request,) = server.requests
    assert request.path == "/v1/messages"
    assert request.headers["x-api-key"] == KEY
    assert "anthropic-version" in request.headers
    assert request.body["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert "temperature" not in request.body


def test_a_reasoning_model_behind_a_gateway_gets_its_own_parameters(server, waits):
    server.script(error(400, "Unsupported parameter", param="max_tokens"))
    assert ask(open_llm_reader().client).data == YES
    assert {"max_tokens", "temperature"}.isdisjoint(server.requests[1].body)
    assert server.requests[1].body["max_completion_tokens"] == 16_000


@pytest.mark.parametrize(
    ("response", "stop"),
    [
        (Completion(YES, "cut_off"), Stop.CUT_OFF),
        (Completion(YES, "refused"), Stop.REFUSED),
        ("Yes, I think so.", Stop.MALFORMED),
        ("[" * 30_000, Stop.MALFORMED),
        ({**YES, "label": "perhaps"}, Stop.MALFORMED),
        ({"label": "yes"}, Stop.MALFORMED),
        (Raw(200, "<html>Sign in to the network</html>"), Stop.MALFORMED),
        (Raw(200, {"choices": [], "content": None}), Stop.MALFORMED),
        (json.dumps(YES) + " " * 300_000, Stop.OVERSIZED),
        (Raw(200, " " * 2_000_000), Stop.OVERSIZED),
        (error(500, "Too big", type="exceed_context_size_error"), Stop.PROMPT_TOO_LONG),
    ],
    ids=lambda value: value if isinstance(value, Stop) else "",
)
def test_an_unusable_reply_gives_no_answer_and_is_not_kept(client, server, response, stop):
    server.script(response)
    call = ask(client)
    assert (call.data, call.stop, len(server.requests), len(client.warnings)) == (None, stop, 1, 1)
    assert ask(client).data == YES


def test_an_openai_refusal_is_known_by_its_own_field(server):
    message = {"content": None, "refusal": "I cannot help"}
    server.script(Raw(200, {"choices": [{"message": message, "finish_reason": "stop"}]}))
    assert ask(open_llm_reader().client).stop is Stop.REFUSED


def test_json_in_a_code_fence_is_accepted(server):
    server.script(f"```json\n{json.dumps(YES)}\n```")
    assert ask(open_llm_reader().client).data == YES


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [({"Retry-After": "7"}, 7), ({"Retry-After": "7", "retry-after-ms": "1500"}, 1.5)],
)
def test_a_retry_waits_as_long_as_it_is_told(client, server, waits, headers, seconds):
    server.script(error(429, headers=headers))
    assert (ask(client).data, waits, client.warnings) == (YES, [seconds], [])


def test_retry_after_may_be_a_date(server, waits):
    server.script(error(503, headers={"Retry-After": formatdate(time.time() + 100, usegmt=True)}))
    assert ask(open_llm_reader().client).data == YES
    assert 10 < sum(waits) <= 100


def test_retries_back_off_when_no_wait_is_given(client, server, waits):
    server.script(error(529, headers={}), error(500, headers={"Retry-After": "soon"}))
    assert ask(client).data == YES
    assert 0.375 <= waits[0] <= 0.5 < waits[1] <= 1


def test_a_reply_that_breaks_off_is_tried_again(client, server, waits):
    server.script(Raw(200, '{"choi', {"Content-Length": 500}))
    assert ask(client).data == YES


@pytest.mark.parametrize("response", [error(400), error(500, headers={"x-should-retry": "false"})])
def test_one_bad_request_is_not_retried_and_stops_nothing(client, server, response):
    server.script(response)
    assert (ask(client).stop, len(server.requests)) == (Stop.FAILED, 1)
    assert "Something went wrong" in client.warnings[0]
    assert ask(client).data == YES


@pytest.mark.parametrize(
    ("response", "remedy"),
    [
        (error(401), "TIEOUT_API_KEY"),
        (error(403), "TIEOUT_API_KEY"),
        (error(403, code="model_not_found"), "TIEOUT_MODEL"),
        (error(404), "TIEOUT_MODEL"),
        (error(400, "model 'test-model' not found"), "TIEOUT_MODEL"),
        (error(429, code="insufficient_quota"), "billing"),
        (error(429, headers={"Retry-After": "3600"}), "3,600 seconds"),
    ],
)
def test_a_lasting_failure_costs_one_request(client, server, response, remedy):
    server.respond = lambda request: response
    with ThreadPoolExecutor(4) as pool:
        calls = list(pool.map(lambda n: ask(client, f"Note {n}"), range(8)))
    assert len(server.requests) == 1
    assert sorted(call.stop for call in calls) == [Stop.FAILED] + [Stop.NOT_SENT] * 7
    (warning,) = client.warnings
    assert remedy in warning


def test_a_rate_limit_with_no_stated_wait_is_waited_out_for_over_a_minute(client, server, waits):
    server.respond = lambda request: error(429, headers={}) if sum(waits) < 60 else YES
    assert (ask(client).data, client.warnings) == (YES, [])


def test_replies_that_are_all_cut_off_end_the_calls(client, server):
    server.respond = lambda request: Completion("", "cut_off")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: ask(client, f"Note {n}"), range(20)))
    assert (len(server.requests), client.halted) == (3, True)
    assert "TIEOUT_MAX_TOKENS" in client.warnings[0]


def test_a_higher_cap_is_sent_and_keeps_the_cache(provider, server, monkeypatch):
    ask(open_llm_reader().client, "Known")
    monkeypatch.setenv("TIEOUT_MAX_TOKENS", "40000")
    client = open_llm_reader().client
    assert [ask(client, text).from_cache for text in ("Known", "New")] == [True, False]
    assert server.requests[1].body["max_tokens"] == 40_000


def test_a_reply_off_the_schema_does_not_blame_the_choice_of_model(server, monkeypatch):
    server.configure(monkeypatch, "anthropic")
    server.script(Raw(200, {"content": [], "stop_reason": "schema_enforcement_failed"}))
    client = open_llm_reader().client
    assert ask(client).stop is Stop.OFF_SCHEMA
    assert "Another run asks again" in client.warnings[0]


@pytest.mark.parametrize(("maker", "sent"), [("openai-compatible", 2), ("openai", 1)])
def test_only_another_makers_server_is_asked_again_without_store(server, monkeypatch, maker, sent):
    server.configure(monkeypatch, maker)
    server.script(error(400, 'Unknown field "store"'))
    ask(open_llm_reader().client)
    assert ["store" in request.body for request in server.requests] == [True, False][:sent]


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_a_private_certificate_authority_is_trusted_once_named(
    provider, server, waits, monkeypatch, tmp_path
):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    named = ("-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate)
    subprocess.run([*command.split(), *named], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    monkeypatch.setenv("TIEOUT_BASE_URL", server.url.replace("http:", "https:"))
    assert ask(open_llm_reader().client).stop is Stop.FAILED
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert ask(open_llm_reader().client).data == YES


def test_an_outage_ends_the_calls_but_not_the_cache(client, server):
    ask(client, "Known")
    server.respond = lambda request: error(503)
    stops = [ask(client, f"Note {n}").stop for n in range(5)]
    assert stops == [Stop.FAILED] * 3 + [Stop.NOT_SENT] * 2
    assert len(server.requests) == 1 + 3 * 3
    assert ask(client, "Known").data == YES


def test_a_server_that_hangs_up_is_reported(client, server, waits):
    server.verify_request = lambda *request: False
    assert ask(client).stop is Stop.FAILED
    assert "did not answer" in client.warnings[0]


def test_a_redirect_is_not_followed(client, server):
    with serving() as elsewhere:
        server.script(Raw(307, headers={"Location": f"{elsewhere.url}/v1/messages"}))
        assert ask(client).stop is Stop.FAILED
    assert elsewhere.requests == []
    assert "redirects" in client.warnings[0]


def test_the_sdks_own_variables_have_no_effect(provider, server, monkeypatch):
    monkeypatch.delenv("TIEOUT_API_KEY")
    with serving() as elsewhere:
        for sdk in ("OPENAI", "ANTHROPIC"):
            for name in ("API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID", "PROFILE"):
                monkeypatch.setenv(f"{sdk}_{name}", "stray")
            monkeypatch.setenv(f"{sdk}_CUSTOM_HEADERS", "X-Extra: stray")
            monkeypatch.setenv(f"{sdk}_BASE_URL", elsewhere.url)
        for name in ("HTTP_PROXY", "ALL_PROXY", "http_proxy"):
            monkeypatch.setenv(name, elsewhere.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        assert ask(open_llm_reader().client).data == YES
    assert elsewhere.requests == []
    assert "stray" not in str(server.requests[0].headers)
    assert os.environ["OPENAI_API_KEY"] == "stray"


def test_the_users_own_proxy_is_used(server, monkeypatch):
    with serving() as proxy:
        monkeypatch.setenv("TIEOUT_PROXY", proxy.url)
        ask(open_llm_reader().client)
    assert [request.path for request in proxy.requests] == [f"{server.url}/v1/chat/completions"]


def test_the_key_shows_nowhere_even_when_the_server_repeats_it(client, server, caplog):
    caplog.set_level(logging.DEBUG)
    server.script(
        error(400, f"Bad header {KEY}\x1b[2J"),
        {**YES, "also_possible": {KEY: True}},
        error(401, f"Incorrect key {KEY[:12]}***"),
    )
    for n in range(3):
        ask(client, f"Note {n}")
    stored = b"".join(path.read_bytes() for path in data_folder().iterdir()).decode("latin-1")
    shown = f"{client.warnings} {client.calls} {client.settings} {caplog.text} {stored}"
    assert len(server.requests) == 3
    assert KEY[:12] not in shown
    assert all(warning.isprintable() for warning in client.warnings)


def test_whatever_is_asked_is_masked(client, server):
    ask(client, "SSN 123-45-6789, from 40213377 on card 4111 1111 1111 1111")
    assert server.requests[0].user == "SSN ***-**-6789, from ****3377 on card **** **** **** 1111"


def test_dates_and_amounts_are_not_masked(server):
    text = "From 20260301 or 2026-03-01, 12 of 12345678.50 or 1,250,000"
    ask(open_llm_reader().client, text)
    assert server.requests[0].user == text
