"""What career advice can draw on: a community's careers, a user's own connections, and O*NET."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from core.onet.reference import Onet
from core.query import Subject
from core.rank.careers.network import Career, Network
from core.records import Contact, Entity, Kind, Person


@dataclass(frozen=True)
class Contacts:
    """A user's LinkedIn connections. An export gives each one title and company, so skills are inferred."""

    by_key: Mapping[int, Contact]
    network: Network

    @classmethod
    def build(cls, contacts: Iterable[Contact], onet: Onet | None) -> "Contacts":
        @cache
        def skills(title: str) -> tuple[Entity, ...]:
            return onet.inferred_skills(title) if onet else ()

        by_key = {contact.key: contact for contact in contacts}
        people = {
            key: Person("", "", entities=(*_job(contact), *skills(contact.title)))
            for key, contact in by_key.items()
        }
        return cls(by_key, Network.build(people))


def _job(contact: Contact) -> Iterable[Entity]:
    job = (Entity(Kind.ROLE, contact.title), Entity(Kind.COMPANY, contact.company))
    return (entity for entity in job if entity.text.strip())


@dataclass(frozen=True)
class Sources:
    community: Network | None = None
    contacts: Contacts | None = None
    onet: Onet | None = None

    def career(self, subject: Subject) -> Career:
        """Of a person or a contact. Whether the asker may see that person is the caller's to check."""
        contacts = self.contacts.network if self.contacts else None
        network = self.community if subject.kind == "person" else contacts
        return network.career(subject.key) if network else ()
