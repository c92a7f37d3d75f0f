import sqlite3

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from core.store.tables import metadata


def test_the_migrations_give_exactly_the_tables(kith):
    with kith.database.read() as store:
        assert compare_metadata(MigrationContext.configure(store), metadata) == []


def test_a_database_from_a_newer_release_is_refused_untouched(kith):
    kith.database.close()
    path = kith.folder / "kith.db"
    connection = sqlite3.connect(path)
    with connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    connection.close()
    before = path.read_bytes()
    assert "newer Kith" in kith.run("people", fails=True).stderr
    assert path.read_bytes() == before


def test_a_bad_database_gets_one_clear_line(kith, tmp_path):
    (tmp_path / "notes.txt").write_text("not a database, but long enough to have a header " * 9)
    for url, cause in [
        ("nonsense", "KITH_DATABASE_URL"),
        (f"sqlite:///{tmp_path}/notes.txt", "not a database"),
    ]:
        kith.env["KITH_DATABASE_URL"] = url
        error = kith.run("people", fails=True).stderr
        assert cause in error
        assert len(error.splitlines()) == 1
