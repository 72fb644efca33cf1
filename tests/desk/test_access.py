"""Who may reach what."""

import re
import sys
from datetime import timedelta
from types import SimpleNamespace

import httpx
import pytest
from argon2 import PasswordHasher
from sqlalchemy import select

from tests.desk.builders import CAGE_LOG, PASSWORD, Api, Desk, book, served
from tieout.core.errors import UsageError
from tieout.desk import users
from tieout.desk.serving import address_of, listen, opening_address, reachable_as
from tieout.desk.web import evaluations, pages, peers, workspace_pages
from tieout.desk.web.context import DeskSettings
from tieout.store import schema
from tieout.store.columns import now


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    monkeypatch.setattr(users, "_hasher", PasswordHasher(1, 8, 1))


def add(desk, role):
    users.add_user(desk.store, users.User(role, role), PASSWORD, "test")


def with_token(desk, role):
    add(desk, role)
    return Api(desk.client(authorization=f"Bearer {users.add_token(desk.store, role, 1, 'test')}"))


def sign_in(http, name="admin", password=PASSWORD):
    return http.post("/api/session", json={"name": name, "password": password})


def later(monkeypatch, **time):
    monkeypatch.setattr(users, "now", lambda: now() + timedelta(**time))


def test_once_users_exist_every_route_needs_one(local):
    described = local.get("/openapi.json")["paths"]
    routes = {(method.upper(), path) for path in described for method in described[path]}
    for router in (pages.router, workspace_pages.router, evaluations.pages):
        routes |= {(method, route.path) for route in router.routes for method in route.methods}
    routes ^= {("POST", "/api/session"), ("GET", "/sign-in"), ("GET", "/openapi.json")}
    assert len(routes) > 30
    add(local, "admin")
    for method, path in routes:
        response = local.http.request(method, re.sub(r"{\w+}", "1", path))
        turned_away = response.headers.get("location", "").startswith("/sign-in?")
        assert response.status_code == 401 or turned_away, path
    assert "Sign in" in local.get("/sign-in")


def test_a_viewer_looks_and_a_reviewer_changes(local):
    viewer, reviewer = with_token(local, "viewer"), with_token(local, "reviewer")
    assert viewer.send(book()).status_code == 403
    assert reviewer.send(book()).status_code == 202
    local.work()
    result = viewer.results()["A-1"]
    refused = [
        viewer.answer(result, "counts"),
        viewer.decide(result, "review", review="reviewed"),
        viewer.decide(result, "correction", field="late_fee", value="1"),
        viewer.decide(result, "corrections", values={"late_fee": "1"}),
        viewer.decide(result, "comment", comment="Mine"),
        viewer.http.post("/api/batches/1/map", json={}),
        viewer.http.post("/api/workspaces/default/map", json={}),
        viewer.http.post("/workspaces/default/trial", json={}),
        reviewer.http.get("/users"),
        reviewer.http.post("/api/users/viewer", json={"role": "admin"}),
        reviewer.http.delete("/api/users/viewer"),
    ]
    assert {response.status_code for response in refused} == {403}
    assert 'id="review"' not in viewer.get(f"/results/{result['number']}")
    reviewer.decide(result, "review", review="reviewed")
    assert viewer.history(result)[-1]["actor"] == "reviewer"


def test_confidential_results_are_for_admins_who_ask(desk):
    admin, reviewer = with_token(desk, "admin"), with_token(desk, "reviewer")
    assert reviewer.send({"log.csv": CAGE_LOG}, patterns="true").status_code == 403
    admin.send({"log.csv": CAGE_LOG}, patterns="true")
    desk.work()
    [pattern] = admin.results(confidential=True).values()
    code = pattern["findings"][0]["code"]
    asked_for = (
        "/queue",
        "/audit",
        "/api/results",
        "/api/export",
        "/api/audit",
        "/api/audit/export",
    )
    for path in asked_for:
        assert pattern["id"] in str(admin.get(path, confidential=True)), path
    assert list(admin.results(confidential=True, finding=code)) == [pattern["id"]]
    assert f'<option value="{code}"' in admin.get("/queue", confidential=True)
    assert admin.history(pattern)
    shown = ("/", "/queue?review=", "/dashboard", "/audit", "/batches/1")
    shown += ("/workspaces/default", "/workspaces/default/files/1")
    listings = ("results", "export", "audit", "audit/export", "batches", "dashboard")
    for person in (admin, reviewer):
        for path in (*shown, *(f"/api/{name}" for name in listings)):
            text = person.http.get(path).raise_for_status().text
            assert pattern["id"] not in text and code not in text, path
        assert pattern["id"] not in person.http.get("/api/gold").text
        assert person.results(q="P2") == person.results(finding=code) == {}
        assert sum(person.get("/api/batches/1")["counts"].values()) == 1
        assert person.get("/api/dashboard")["results"] == 1
    assert reviewer.history(pattern) == []
    assert reviewer.decide(pattern, "review", review="reviewed").status_code == 404
    for path in ("/results/{}", "/api/results/{}", "/api/results/{}/versions/1"):
        assert reviewer.http.get(path.format(pattern["number"])).status_code == 404
    for path in asked_for:
        assert reviewer.http.get(path, params={"confidential": True}).status_code == 403


def test_a_batch_tells_a_reviewer_the_same_with_or_without_its_confidential_list(local):
    admin, reviewer = with_token(local, "admin"), with_token(local, "reviewer")
    told = []
    for patterns in ("false", "true"):
        admin.send({"log.csv": CAGE_LOG}, patterns=patterns)
        local.work()
        page = reviewer.get("/workspaces/default")
        told.append(page[page.index('class="parts"') : page.index('id="upload"')])
    assert told[0] == told[1]
    assert "log.csv covers" in told[1]


def test_the_trail_of_sign_ins_and_users_is_for_admins(local):
    admin, reviewer = with_token(local, "admin"), with_token(local, "reviewer")
    for path in ("/audit", "/api/audit", "/api/audit/export"):
        assert "Added the reviewer" in str(admin.get(path))
        assert "Added the reviewer" not in str(reviewer.get(path))


def test_an_admin_keeps_the_users_and_cannot_lock_the_desk(local):
    ada = {"name": "Ada", "role": "viewer", "password": PASSWORD}
    assert "must be an admin" in local.http.post("/api/users", json=ada).text
    admin = with_token(local, "admin")
    admin.http.post("/api/users", json=ada).raise_for_status()
    admin.http.post("/api/users/ada", json={"role": "reviewer", "password": PASSWORD * 2})
    assert admin.get("/api/users")[0] == {"name": "ada", "role": "reviewer"}
    assert [sign_in(local.http, "ada", PASSWORD * n).status_code for n in (1, 2)] == [401, 200]
    assert admin.http.post("/api/users/Admin", json={"role": "viewer"}).status_code == 400
    assert admin.http.delete("/api/users/admin").status_code == 400
    admin.http.delete("/api/users/ada")
    assert local.http.get("/api/results").status_code == 401


def test_changing_ones_password_takes_the_current_one_and_ends_other_sessions(local):
    add(local, "viewer")
    other = local.client()
    sign_in(other, "viewer")
    local.http.headers["x-csrf-token"] = sign_in(local.http, "viewer").json()["csrf_token"]
    for current, status in (("a wrong guess", 400), (PASSWORD, 200)):
        sent = {"current": current, "password": PASSWORD * 2}
        assert local.http.post("/api/session/password", json=sent).status_code == status
    assert [http.get("/api/results").status_code for http in (local.http, other)] == [200, 401]


def test_the_description_gives_the_token_and_the_refusal_as_they_are(local):
    described = local.get("/openapi.json")
    assert described["components"]["securitySchemes"]["HTTPBearer"]["scheme"] == "bearer"
    assert described["paths"]["/api/results"]["get"]["responses"].keys() == {"200", "4XX"}
    assert local.http.get("/api/results?page=0").json()["detail"].startswith("page: ")


def test_a_session_needs_its_csrf_token_and_ends(desk, monkeypatch):
    desk.upload(book())
    add(desk, "admin")
    response = sign_in(desk.http, "Admin")
    assert "httponly" in response.headers["set-cookie"].lower()
    result = desk.results()["A-1"]
    assert desk.decide(result, "review", review="reviewed").status_code == 403
    desk.http.headers["x-csrf-token"] = response.json()["csrf_token"]
    assert desk.decide(result, "review", review="reviewed").status_code == 200
    cookie = desk.http.cookies["tieout_session"]
    assert desk.client(authorization=f"Bearer {cookie}").get("/api/results").status_code == 401
    desk.http.delete("/api/session")
    assert desk.client(cookie=f"tieout_session={cookie}").get("/api/results").status_code == 401
    sign_in(desk.http)
    later(monkeypatch, hours=7)
    assert desk.http.get("/api/results").status_code == 200
    later(monkeypatch, hours=8)
    assert desk.http.get("/api/results").status_code == 401


def test_sign_in_is_throttled_for_a_while_and_tells_no_names(desk, monkeypatch):
    add(desk, "admin")
    unknown = sign_in(desk.http, "my secret, in the wrong box")
    wrong = [sign_in(desk.http, password="wrong") for _ in range(5)]
    assert {(reply.status_code, reply.text) for reply in wrong} == {(401, unknown.text)}
    assert sign_in(desk.http).status_code == 429
    later(monkeypatch, minutes=16)
    assert sign_in(desk.http).status_code == 200
    assert "my secret" not in str(desk.get("/api/audit"))


def test_secrets_are_stored_only_as_hashes_and_end_with_their_user(local, monkeypatch):
    admin = with_token(local, "admin")
    add(local, "viewer")
    token = admin.http.headers["authorization"].split()[1]
    with local.store.reading() as connection:
        stored = str([connection.execute(select(t)).all() for t in schema.metadata.sorted_tables])
    assert "$argon2id$" in stored and PASSWORD not in stored and token not in stored
    sign_in(local.http)
    users.change_user(local.store, "admin", "test", password=PASSWORD + "!")
    assert [api.http.get("/api/results").status_code for api in (local, admin)] == [401, 200]
    users.remove_user(local.store, "admin", "test")
    assert admin.http.get("/api/results").status_code == 401


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 202),
        ({"origin": "http://localhost", "sec-fetch-site": "same-origin"}, 202),
        ({"host": "127.0.0.1:8340"}, 202),
        ({"host": "[::1]:8340"}, 202),
        ({"host": "elsewhere.example"}, 400),
        ({"host": "localhost.elsewhere.example"}, 400),
        ({"origin": "http://elsewhere.example"}, 403),
        ({"origin": "http://localhost:3000"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"x-forwarded-for": "192.0.2.7"}, 403),
    ],
)
def test_host_and_origin_are_checked(local, headers, status):
    assert Api(local.client(**headers)).send(book()).status_code == status


def test_every_reply_has_the_strict_policy_and_is_not_cached(local):
    for path in ("/", "/api/results", "/nowhere"):
        headers = local.http.get(path).headers
        assert headers["content-security-policy"].startswith(
            "default-src 'none'; script-src 'self';"
        )
        assert headers["cache-control"] == "no-store"


def test_after_sign_in_the_way_leads_only_to_the_desks_own_pages(local):
    add(local, "admin")
    assert 'data-then="/audit"' in local.get("/sign-in", then="/audit")
    for then in ("//elsewhere.example", "/\\elsewhere.example", "javascript:void(0)", "/\t/x"):
        assert 'data-then="/"' in local.get("/sign-in", then=then)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists its sockets' owners")
def test_with_no_users_another_account_on_the_computer_is_refused(local, monkeypatch):
    assert reachable_as(local.store, "127.0.0.1", (), DeskSettings()).key is None
    with served(local.app) as address, httpx.Client(base_url=address, trust_env=False) as http:
        assert http.get("/api/results").status_code == 200
        monkeypatch.setattr(peers, "_ROOT", -1)
        assert http.get("/api/results").status_code == 200
        monkeypatch.setattr(peers, "os", SimpleNamespace(geteuid=lambda: -1))
        assert http.get("/api/results").status_code == 403


@pytest.fixture
def unable_to_tell(local, monkeypatch):
    """Gives the settings of a new start, on a system that lists no sockets."""
    monkeypatch.setattr(peers, "_SOCKET_LISTS", ())
    return lambda: reachable_as(local.store, "127.0.0.1", (), DeskSettings())


def test_a_browser_exchanges_the_key_for_a_cookie(local, unable_to_tell):
    key, stale = unable_to_tell().key, unable_to_tell().key
    app = Desk(local.store, key=key).app
    with served(app) as address, httpx.Client(base_url=address, trust_env=False) as http:
        for path in ("/", "/queue", "/sign-in", "/?key=", "/?key=é", f"/?key={stale}"):
            refused = http.get(path, follow_redirects=True)
            assert (refused.status_code, "tieout serve" in refused.text) == (403, True)
            assert key not in refused.text
        opened = http.get(f"/?key={key}")
        assert (opened.status_code, opened.headers["location"]) == (303, "/")
        assert {"HttpOnly", "SameSite=lax"} <= {*opened.headers["set-cookie"].split("; ")}
        assert http.get("/").status_code == 200
        assert Api(http).send(book()).status_code == 202
        http.headers["origin"] = "http://localhost:3000"
        assert Api(http).send(book()).status_code == 403


def test_one_browser_holds_the_keys_of_two_desks(local):
    one, two = (served(Desk(local.store, key=key).app) for key in ("one", "two"))
    with one as first, two as second, httpx.Client(trust_env=False) as http:
        http.get(f"{first}?key=one")
        http.get(f"{second}?key=two")
        assert [http.get(address).status_code for address in (first, second)] == [200, 200]


def test_a_script_sends_the_key_until_there_are_users(local):
    desk = Desk(local.store, key="right")
    assert "Bearer KEY" in desk.http.get("/api/results").json()["detail"]
    right, wrong = (desk.client(authorization=f"Bearer {key}") for key in ("right", "wrong"))
    assert [http.get("/api/results").status_code for http in (right, wrong)] == [200, 403]
    add(desk, "admin")
    assert right.get("/api/results").status_code == 401


def test_with_users_the_key_is_not_shown_but_outlasts_them(local, unable_to_tell):
    add(local, "admin")
    settings = unable_to_tell()
    with listen("127.0.0.1", 0) as listener:
        assert opening_address(local.store, settings, listener) == address_of(listener)
    users.remove_user(local.store, "admin", "test")
    assert Desk(local.store, key=settings.key).http.get("/api/results").status_code == 403


def test_beyond_loopback_takes_users_and_never_falls_open(local):
    assert not reachable_as(local.store, "127.0.0.1", (), DeskSettings()).shared
    for host, names in (("0.0.0.0", ()), ("127.0.0.1", ["desk.example"])):
        with pytest.raises(UsageError, match="tieout desk user add"):
            reachable_as(local.store, host, names, DeskSettings())
    add(local, "admin")
    settings = reachable_as(
        local.store, "127.0.0.1", ["https://Desk.example:8443/"], DeskSettings()
    )
    behind_tls = Desk(local.store, shared=settings.shared, hosts=settings.hosts)
    http = behind_tls.client(host="desk.example", origin="https://desk.example")
    assert "secure" in sign_in(http).headers["set-cookie"].lower()
    users.remove_user(local.store, "admin", "test")
    assert behind_tls.http.get("/api/results").status_code == 401
