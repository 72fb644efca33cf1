"""The desk as a team runs it: PostgreSQL over TLS, behind the proxy that the manual gives."""

import os
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from sqlalchemy import text

from tests.desk.builders import PASSWORD, Api, Desk, absent, book, eventually, served
from tieout.core.errors import TieoutError
from tieout.desk import users
from tieout.store.database import open_store

MANUAL = Path(__file__).parents[2] / "docs" / "desk.md"
HOST = "desk.example.com"


@pytest.fixture
def certificate(tmp_path):
    """One for the manual's host, with its key."""
    paths = tmp_path / "desk.pem", tmp_path / "desk.key"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    names = ["-subj", f"/CN={HOST}", "-addext", f"subjectAltName=DNS:{HOST}"]
    files = ["-out", paths[0], "-keyout", paths[1]]
    subprocess.run([*command.split(), *names, *files], check=True, capture_output=True)
    return paths


@pytest.fixture
def over_tls(new_postgres):
    """Gives the URL of one database, by a host name and an authority."""
    url = new_postgres()
    if not (own := os.environ.get("TIEOUT_TEST_CERTIFICATE")):
        absent("TIEOUT_TEST_CERTIFICATE is not set; `source .ci/services` sets it")

    def address(mode, host="localhost", authority=own):
        return f"{url.replace('127.0.0.1', host)}?sslmode={mode}&sslrootcert={authority}"

    return address


@contextmanager
def proxy(folder, certificate, desk_address):
    """nginx with the manual's own block, but for its port and paths. Gives the port."""
    if not (nginx := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        absent("nginx is not installed; `source .ci/services` installs it")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    block = re.search(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    for written, here in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/desk.pem": certificate[0],
        "/etc/ssl/desk.key": certificate[1],
        "http://127.0.0.1:8340": desk_address.rstrip("/"),
    }.items():
        assert written in block
        block = block.replace(written, str(here))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; error_log stderr; events {{}}"
        f"http {{ access_log off; {temporary} {block} }}"
    )
    with subprocess.Popen([nginx, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            eventually(lambda: process.poll() is not None or (folder / "nginx.pid").exists())
            yield port
        finally:
            process.kill()


def test_postgresql_is_refused_under_another_name_or_authority(over_tls, certificate):
    for url in (
        over_tls("verify-full", "127.0.0.1"),
        over_tls("require", authority=certificate[0]),
    ):
        with pytest.raises(TieoutError, match=r"(?i)certificate"), open_store(url):
            pass


def test_a_team_works_through_the_proxy_on_postgresql_over_tls(over_tls, certificate, tmp_path):
    with open_store(over_tls("verify-full")) as store:
        with store.reading() as connection:
            own = text("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
            assert connection.scalar(own) is True
        users.add_user(store, users.User("ada", "admin"), PASSWORD, "test")
        desk = Desk(store, shared=True, hosts=frozenset([HOST]))
        with served(desk.app) as address, proxy(tmp_path, certificate, address) as port:
            # The name is sent, and checked against the certificate. It is never looked up.
            http = httpx.Client(
                base_url=f"https://127.0.0.1:{port}",
                headers={"host": f"{HOST}:{port}", "origin": f"https://{HOST}:{port}"},
                event_hooks={"request": [lambda sent: sent.extensions.update(sni_hostname=HOST)]},
                verify=ssl.create_default_context(cafile=certificate[0]),
                trust_env=False,
                timeout=120,
            )
            assert http.get("/queue").headers["location"] == "/sign-in?then=%2Fqueue"
            signed_in = http.post("/api/session", json={"name": "ada", "password": PASSWORD})
            assert "Secure" in signed_in.headers["set-cookie"]
            assert "max-age" in signed_in.headers["strict-transport-security"]
            http.headers["x-csrf-token"] = signed_in.json()["csrf_token"]
            api = Api(http)
            # Above nginx's own limit of 1 MB.
            letter = {"letter.bin": b"\0" * 1_500_000}
            api.send(book() | letter, workspace="March book").raise_for_status()
            eventually(lambda: not api.get("/api/workspaces/March book")["busy"])
            api.answer(api.results()["A-1"], "counts").raise_for_status()
            for tab in ("", "/map", "/rules", "/options", "/history", "/files/2"):
                assert "March book" in api.get(f"/workspaces/March book{tab}")
            assert "March book" in api.get("/") and "Late" in api.get("/dashboard")
            assert "A-1,clear" in api.get("/api/export", workspace="March book")
            assert http.get("/", headers={"host": "other.example.com"}).status_code == 400
