"""Which database the service's tests use: SQLite, or PostgreSQL at AWEN_TEST_DATABASE_URL."""

import os
from hashlib import sha256
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import make_url

POSTGRESQL = os.environ.get("AWEN_TEST_DATABASE_URL")

sqlite_only = pytest.mark.skipif(bool(POSTGRESQL), reason="is about the data folder's SQLite file")
postgresql_only = pytest.mark.skipif(not POSTGRESQL, reason="needs AWEN_TEST_DATABASE_URL")


def database_for(folder):
    """The URL of a data folder's own database. On PostgreSQL it is made at first use, and left."""
    folder = Path(folder).resolve()
    if not POSTGRESQL:
        return f"sqlite:///{folder}/awen.sqlite"
    name = f"awen_test_{sha256(bytes(folder)).hexdigest()[:20]}"
    with psycopg.connect(POSTGRESQL, autocommit=True) as server:
        server.execute("SELECT pg_advisory_lock(hashtext(%s))", [name])
        if not server.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name]).fetchone():
            server.execute(f"CREATE DATABASE {name}")
    return make_url(POSTGRESQL).set(database=name).render_as_string(hide_password=False)
