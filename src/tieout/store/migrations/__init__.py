"""Alembic migrations. Revisions are numbered in order: 0001, 0002 and so on."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection


def configuration(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def upgrade(connection: Connection) -> None:
    """Applies the migrations that are missing, inside the caller's transaction."""
    command.upgrade(configuration(connection), "head")
