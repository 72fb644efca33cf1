"""What the store asks of its database and of the connection to it."""

import sqlite3
import ssl

import certifi
import pytest
from sqlalchemy import make_url

from tieout.core.errors import UsageError
from tieout.store import engines
from tieout.store.database import open_store
from tieout.store.engines import StoreFailed


def tls(query):
    return engines._tls(make_url(f"postgresql://db.example/tieout?{query}"))


@pytest.mark.parametrize(
    ("query", "checks_the_name"),
    [
        ("sslmode=require&sslrootcert={}", False),
        ("sslmode=verify-ca&sslrootcert={}", False),
        ("sslmode=verify-full&sslrootcert={}", True),
        ("sslrootcert=system", True),
        ("sslmode=verify-full&sslrootcert=system", True),
    ],
)
def test_a_named_authority_is_verified_as_libpq_does(query, checks_the_name):
    context = tls(query.format(certifi.where()))
    assert (context.verify_mode, context.check_hostname) == (ssl.CERT_REQUIRED, checks_the_name)


@pytest.mark.parametrize("query", ["sslmode=require&sslrootcert=system", "sslrootcert=absent.pem"])
def test_an_authority_that_could_verify_nothing_is_refused(query):
    with pytest.raises(UsageError, match="sslrootcert"):
        tls(query)


def test_an_old_sqlite_is_named(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(StoreFailed, match=r"needs SQLite 3\.35"):
        open_store()
