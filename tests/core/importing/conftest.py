import itertools

import pytest

from core.store import communities, people, works
from core.store.tables import metadata


class Desk:
    """An organizer at the command line."""

    def __init__(self, kith, folder):
        self.kith, self._paths = kith, (folder / f"file{n}" for n in itertools.count())

    def saved(self, content):
        path = next(self._paths)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def load(self, *contents, options=()):
        return self.kith.json("import", *map(self.saved, contents), *options)

    def refusal(self, *contents, options=()):
        return self.kith.run("import", *map(self.saved, contents), *options, fails=True).output

    def state(self, community=None):
        """Each person by id, with the titles of their papers."""
        with self.kith.database.write() as store:
            everyone = people.everyone(store, communities.choose(store, community))
            return {
                person.id: (
                    person,
                    sorted(p.title for p in works.papers_by_key(store, works.keys_by(store, person.key)[0])),
                )
                for person in everyone
            }

    def attending(self):
        return sorted(person.name for person, _ in self.state().values() if person.attending)

    def dump(self):
        with self.kith.database.read() as store:
            return "\n".join(
                repr(row) for table in metadata.sorted_tables for row in store.execute(table.select())
            )


@pytest.fixture
def desk(kith, tmp_path):
    return Desk(kith, tmp_path)
