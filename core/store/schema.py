"""Which release a database is at, and bringing it to another."""

from importlib.resources import files

from sqlalchemy import Connection, inspect, text

MIGRATIONS = files("core.store") / "migrations"


def known_versions() -> list[str]:
    """Oldest first. Migrations are numbered, so this needs no Alembic, which takes 0.3 s to import."""
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").iterdir() if path.name[0].isdigit())


def version_of(store: Connection) -> str | None:
    stamped = inspect(store).has_table("alembic_version")
    return store.scalar(text("SELECT version_num FROM alembic_version")) if stamped else None


def migrate(store: Connection, version: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": store})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, version)
