"""O*NET, which belongs to no community."""

from sqlalchemy import Column, LargeBinary, Table, Text

from core.store.tables.columns import metadata

# At most one row: the release in use, as core.onet.reference packs it.
onet = Table(
    "onet", metadata, Column("digest", Text, primary_key=True), Column("data", LargeBinary, nullable=False)
)
