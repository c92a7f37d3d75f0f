"""Opening a database: its URL, its release, and what SQLite and PostgreSQL must agree on."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect, select

from bot.messages import Pressed
from core.store import communities
from core.store.db import Database
from core.store.tables import metadata
from core.store.tables.community import people


def refusal(kith, url):
    kith.env["KITH_DATABASE_URL"] = url
    error = kith.run("people", fails=True).stderr
    assert len(error.splitlines()) == 1
    return error


def test_the_migrations_give_exactly_the_tables(kith):
    with kith.database.read() as store:
        assert compare_metadata(MigrationContext.configure(store), metadata) == []
        for table in metadata.tables.values():  # which Alembic does not compare
            primary = inspect(store).get_pk_constraint(table.name)["constrained_columns"]
            assert primary == [column.name for column in table.primary_key]


def test_a_database_from_a_newer_release_is_refused_untouched(meetup):
    def contents():
        with meetup.database.read() as store:
            rows = [store.execute(select(table)).all() for table in metadata.sorted_tables]
            return (
                inspect(store).get_table_names(),
                rows,
                MigrationContext.configure(store).get_current_heads(),
            )

    with meetup.database.write() as store:
        store.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
        store.exec_driver_sql("CREATE TABLE novelties (key INTEGER)")
    before = contents()
    for command in (["people"], ["backup", meetup.folder / "backup"], ["purge", "--yes"]):
        assert "newer Kith" in meetup.run(*command, fails=True).stderr
    assert contents() == before


@pytest.mark.parametrize("journal", ["wal", "delete", "wal, after a crash"])
def test_a_newer_sqlite_file_keeps_every_byte(on_sqlite, kith, tmp_path, journal):
    kith.database.close()
    with closing(sqlite3.connect(kith.folder / "kith.db", isolation_level=None)) as connection:
        connection.execute(f"PRAGMA journal_mode = {journal.partition(',')[0]}")
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
        crashed = shutil.copytree(kith.folder, tmp_path / "crashed")
    folder = crashed if "crash" in journal else kith.folder
    before = {path: path.read_bytes() for path in folder.glob("kith.db*") if path.suffix != ".db-shm"}
    assert "newer Kith" in refusal(kith, f"sqlite:///{folder}/kith.db")
    assert {path: path.read_bytes() for path in before} == before


def test_another_programs_database_is_left_alone(kith, tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "shop.db")) as connection:
        connection.execute("CREATE TABLE orders (id)")
    before = path.read_bytes()
    assert "such as orders" in refusal(kith, f"sqlite:///{path}")
    assert path.read_bytes() == before


def test_a_new_sqlite_file_is_private(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/new/kith.db")):
        assert {path.stat().st_mode & 0o777 for path in (tmp_path / "new").iterdir()} == {0o600}


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("nonsense", "not a URL"),
        ("sqlite:///{folder}/notes.txt", "not a database"),
        ("sqlite:///{folder}/notes.txt/kith.db", "Cannot open"),
        ("sqlite:///{folder}", "unable to open"),
        ("sqlite://", "names no file"),
        ("mysql://kith:hunter2@127.0.0.1/kith", "SQLite or PostgreSQL"),
        ("host=127.0.0.1 password=hunter2", "not a URL"),
        ("postgres://kith:hunter2/kith", "not a URL"),
        ("postgres://kith:a@hunter2@127.0.0.1/kith", "%40"),
        ("postgres://kith:a@b/hunter2@127.0.0.1/kith", "%40"),
    ],
)
def test_a_bad_url_gets_one_clear_line_without_its_password(kith, tmp_path, url, cause):
    (tmp_path / "notes.txt").write_text("not a database, but long enough to have a header " * 9)
    error = refusal(kith, url.format(folder=tmp_path))
    assert cause in error and "hunter2" not in error


def test_a_missing_driver_is_named(kith):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "psycopg", None)
        patch.delitem(sys.modules, "core.store.postgres", raising=False)
        assert "`postgres` extra" in refusal(kith, "postgres://127.0.0.1:9/kith")


def test_postgres_urls_work_as_hosts_paste_them(on_postgres, meetup):
    rest, password = meetup.settings.database_url.partition("://")[2], on_postgres.password
    for url in (
        f"postgres://{rest}",
        f" postgresql://{rest}?sslmode=disable\n",
        f"postgresql+psycopg2://{rest}",
        f"postgres://{rest.replace(f':{password}', '')}?password={password}",
    ):
        meetup.env["KITH_DATABASE_URL"] = url
        report = meetup.run("doctor", fails=True).output  # as there are no tokens
        assert "PostgreSQL 1" in report and "communities: default" in report and password not in report


def test_what_postgres_refuses_is_one_clear_line(on_postgres, kith):
    url, password = kith.settings.database_url, on_postgres.password
    on_postgres.execute("CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1'")
    on_postgres.execute(f"CREATE ROLE visitor LOGIN PASSWORD '{password}'")
    for wrong, cause in [
        (url.replace(password, f"{password}x"), "password authentication failed"),
        (on_postgres.url("absent"), "does not exist"),
        (on_postgres.url("latin"), "ENCODING 'UTF8'"),
        (f"{url}?pgbouncer=true", "pgbouncer"),
        (url.replace("kith:", "visitor:"), "permission denied"),
    ]:
        error = refusal(kith, wrong)
        assert cause in error and password not in error


def test_processes_that_start_together_migrate_once(postgres_server, tmp_path):
    url = postgres_server.create() if postgres_server else f"sqlite:///{tmp_path}/kith.db"
    script = (
        "import alembic.command; from core.store.db import Database; print(flush=True); Database(input())"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(url, file=process.stdin, flush=True)
    assert [process.communicate(timeout=120) for process in processes] == [("", "")] * 3


def test_nul_and_huge_numbers_break_nothing(meetup):
    user = meetup.on_slack("U1", "Nul\0Name", "a\0@example.org")
    assert "You now have a card" in user.say("show me").text
    meetup.run("organizer", "slack:U1")
    for key in (2**40, 10**30):
        text = user.send(Pressed(f'withdraw{{"key":{key}}}')).text
        assert "no such request" in text
        text = user.send(Pressed(f'approve{{"key":{key}}}')).text
        assert "too large" in text or "claim" in text


def test_more_keys_than_a_statement_has_parameters(meetup):
    with meetup.database.write() as store:
        revision = communities.touch(store, communities.choose(store, None).key, range(260_000))
        assert set(store.scalars(select(people.c.revision))) == {revision}
