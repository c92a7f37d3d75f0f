"""The database. SQLAlchemy and its rows stop here."""
