"""Work that is done by a child process fails as it would have in the caller."""

import pytest

from core.apart import apart
from core.errors import KithError
from core.shelf import Shelf
from core.store.db import Database
from core.store.errors import Unavailable


def test_an_expected_problem_keeps_its_words(kith):
    with pytest.raises(KithError, match="no longer exists"):
        apart(Shelf(kith.database, kith.folder).stock, 404)


def test_an_outage_is_still_an_outage(tmp_path):
    database = Database(f"sqlite:///{tmp_path / 'kith.db'}")
    database.close()
    (tmp_path / "kith.db").write_bytes(b"damaged" * 1000)
    with pytest.raises(Unavailable, match="Cannot use the database"):
        apart(Database.try_writing, database)


def test_a_bug_does_not_quote_what_it_was_given():
    with pytest.raises(RuntimeError, match="ValueError") as raised:
        apart(int, "a private word")
    assert "private" not in str(raised.value)
