"""Which new records are people whom the community already has, or each other."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations, count, islice

from rapidfuzz import fuzz

from core.importing.records import OWN_PAPERS, Record, card_of
from core.readers import names
from core.readers.batch import is_given
from core.records import Person

MAX_NAMESAKES = 8  # more records of one name than there are kinds of file cannot be one person
MAX_COMPARED = 1_000  # with one attendee, of those who share their surname and initial
MAX_LOOKALIKES = 3  # shown for one attendee


@dataclass(slots=True, eq=False)
class Someone:
    """The records of one person. `key` is 0 until they are stored."""

    records: list[Record]
    key: int = 0
    id: str = ""
    self_listed: bool = False

    @property
    def given_id(self) -> str:
        return next((record.ref for record in self.records if record.gives_id), "")

    @property
    def card(self) -> Person:
        return card_of(self.records, self.id)

    @property
    def listed(self) -> bool:
        return any(record.listed for record in self.records)

    @property
    def hearsay(self) -> bool:
        """Known only as a co-author in what attendees sent."""
        return all(record.origin == OWN_PAPERS for record in self.records)


@dataclass(slots=True)
class Matcher:
    everyone: list[Someone]
    leaving: Collection[Record]  # stored records that the new edition of their list no longer holds
    is_reserved: Callable[[str], bool]  # the id of someone erased is not handed out again
    joined: list[Record] = field(default_factory=list)  # by their name alone
    _numbers: dict[str, Iterator[int]] = field(default_factory=lambda: defaultdict(partial(count, 1)))

    def place(self, arriving: Sequence[Record]) -> None:
        """Give each new record to someone: by proof if there is any, else by a name that nobody shares."""
        if not arriving:
            return
        holders: dict[tuple[str, str], list[tuple[Someone, Record]]] = defaultdict(list)
        taken = {record.ref for record in arriving}
        for someone in self.everyone:
            for record in someone.records:
                taken.add(record.part)
                for proof in {("id", record.part), *_proofs(record)}:
                    holders[proof].append((someone, record))
        for record in sorted(arriving, key=lambda r: (not is_given(r.ref), r.trust, r.origin, r.ref)):
            proofs = list(_proofs(record))
            matches = (
                (someone, held.part)
                for proof in proofs
                for someone, held in holders.get(proof, ())
                if self._proves(proof[0], record, held, someone)
            )
            someone, part = next(matches, None) or (Someone([]), "")
            if not someone.records:
                self.everyone.append(someone)
            record.part = record.ref if is_given(record.ref) else part or self._new_id(record, taken)
            someone.records.append(record)
            for proof in proofs:
                holders[proof].append((someone, record))
        if not all(is_given(record.ref) for someone in self.everyone for record in someone.records):
            self._join_by_name()

    def _proves(self, proof: str, record: Record, held: Record, someone: Someone) -> bool:
        if proof == "id":
            return True
        if record.gives_id and someone.given_id:
            return False
        if proof != "email":
            return True
        # A ticket often carries its buyer's address, so the names must agree too.
        if any(other.origin == record.origin and other not in self.leaving for other in someone.records):
            return False
        mine, theirs = names.words(record.card.name), names.words(held.card.name)
        return bool(set(mine) & set(theirs)) or fuzz.ratio("".join(mine), "".join(theirs)) >= 80

    def _new_id(self, record: Record, taken: set[str]) -> str:
        stem = "-".join(names.words(record.card.name))[:60]
        candidates = (f"{stem}.{number}" for number in self._numbers[stem])
        free = next(each for each in candidates if each not in taken and not self.is_reserved(each))
        taken.add(free)
        return free

    def _join_by_name(self) -> None:
        by_name: dict[str, list[Someone]] = defaultdict(list)
        for someone in self.everyone:
            # A member chose their own name: joining on it would hand them a namesake's record.
            # Joining on a name that an attendee wrote would let them put papers on another's card.
            if not someone.self_listed and not someone.hearsay:
                for name in {names.key(record.card.name) for record in someone.records}:
                    by_name[name].append(someone)
        for name, namesakes in by_name.items():
            if not 1 < len(namesakes) <= MAX_NAMESAKES or not all(each.records for each in namesakes):
                continue
            first, *others = namesakes  # whoever is stored comes first
            if any(other.key for other in others) or not names.is_full(name):
                continue
            if all(self._compatible(*pair) for pair in combinations(namesakes, 2)):
                for other in others:
                    self.joined += other.records
                    first.records += other.records
                    other.records = []
        self.everyone = [someone for someone in self.everyone if someone.records]

    def _compatible(self, first: Someone, second: Someone) -> bool:
        if first.given_id and second.given_id:
            return False
        for old in first.records:
            for new in second.records:
                a, b = old.card, new.card
                if old.origin == new.origin and old in self.leaving and a.affiliation == b.affiliation:
                    continue  # the same row as yesterday, with a corrected address
                if old.origin == new.origin and old not in self.leaving:
                    return False
                proofs = ((a.email, b.email), (a.orcid, b.orcid), (a.slack_id, b.slack_id))
                if any(mine and theirs and mine != theirs for mine, theirs in proofs):
                    return False
        return True


def _by_name_only(record: Record) -> bool:
    return not is_given(record.ref) and record.ref[1:] == names.spelling(record.card.name)


def _proofs(record: Record) -> Iterator[tuple[str, str]]:
    if is_given(record.ref):
        yield "id", record.ref
    elif record.origin != record.family and not _by_name_only(record):
        yield record.family, record.ref
    for proof in ("orcid", "slack_id", "email"):
        if value := getattr(record.card, proof):
            yield proof, value


def doubtful(everyone: Sequence[Someone]) -> list[tuple[Someone, Someone]]:
    """Attendees beside whoever else they may be. Two ids from files settle the matter."""
    if all(someone.given_id for someone in everyone):
        return []
    by_surname: dict[tuple[str, str], list[Someone]] = defaultdict(list)

    def block(someone: Someone) -> tuple[str, str]:
        name = someone.records[0].card.name
        return names.surname(name), names.words(name)[0][:1]

    for someone in everyone:
        by_surname[block(someone)].append(someone)
    pairs: dict[frozenset[Someone], tuple[Someone, Someone]] = {}
    for someone in everyone:
        if not someone.listed:
            continue
        name, has_id = someone.records[0].card.name, bool(someone.given_id)
        lookalikes = (
            other
            for other in by_surname[block(someone)][:MAX_COMPARED]
            if other is not someone
            and not (has_id and other.given_id)
            and names.could_be_same(name, other.records[0].card.name)
        )
        for other in islice(lookalikes, MAX_LOOKALIKES):
            pairs.setdefault(frozenset((someone, other)), (someone, other))
    return list(pairs.values())
