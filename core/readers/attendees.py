"""An attendee list from any ticket shop, form or hand. A row is a ticket, not yet a person."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256

from rapidfuzz import fuzz

from core.errors import KithError
from core.readers import interests, names, submissions, values
from core.readers.batch import Batch, is_given, local_id
from core.readers.cells import CELLS, is_empty, is_no, is_yes
from core.readers.headers import is_header, spoken
from core.readers.options import Options
from core.readers.profiles import overlay
from core.readers.sheets import Row, Table
from core.records import Kind, Person

_OPTION = re.compile(r".+? [–—-] (.+)|.+\[(.+)\]\s*")  # "Interests – Fairness", a column of yes and no
_REMARK = re.compile(r"[(\[]([^()\[\]]{4,})[)\]]")  # "Ada Quill (cancelled)"
_CANCELLED = "cancelled or not coming"
_WITHDRAWN = re.compile("{withdrawn}{dated}|{stays_away}".format(**CELLS))
_LONGEST_NAME = 7  # words
_MAX_COMPARED = 50  # names on one address that are checked for being one person's spellings


@dataclass(slots=True)
class _Guest:
    person: Person
    rows: list[Row] = field(default_factory=list)


def read(table: Table, options: Options) -> Batch:
    layout = table.layout
    if layout.rivals:
        rivals = ", ".join(f"“{each.strip()}”" for each in layout.rivals)
        raise KithError(
            f"Several columns could hold the name: {rivals}. "
            f'Say which with --column "name={layout.rivals[0].strip()}".'
        )
    left_out: Counter[str] = Counter()
    problems = list(table.notes)
    tickets: list[tuple[Person, Row]] = []
    below = ""  # why those under the last subheading are not coming
    for row in table.rows:
        person = _person(row)
        if (subheading := _subheading(row)) is not None:
            below = subheading
        elif reason := _why_nobody(row, person) or below:
            left_out[reason] += 1
            if reason == "without a name" and layout.vendor != "pretix":  # there, merchandise
                problems.append(f"Line {row.line} has no name. Add one or remove the row.")
        else:
            tickets.append((person, row))

    coming, cancelled = [], []
    for guest in _guests(tickets):
        reasons = [_why_absent(row) for row in guest.rows]
        if options.accepted:
            refused = (row.get("submission") not in options.accepted for row in guest.rows)
            reasons = [submissions.NOT_ACCEPTED * each for each in refused]
        if layout.vendor == "google-forms":  # the last answer stands, where any ticket would
            reasons = reasons[-1:] * len(reasons)
        left_out.update(filter(None, reasons))
        guest.rows = [row for row, reason in zip(guest.rows, reasons, strict=True) if not reason]
        if guest.rows:
            coming.append(guest)
            left_out["repeating a person"] += len(guest.rows) - 1
        else:
            cancelled.append(guest.person.id)
    if not coming:
        why = ", ".join(f"{number} {reason}" for reason, number in left_out.items())
        raise KithError(f"The table lists nobody who attends ({why or 'it has only a header'}).")
    _keep_own_addresses(coming)
    authored = submissions.from_authors([(guest.person, guest.rows) for guest in coming], layout, options)
    unread = {"submission", "paper_title"} if authored is None else set()
    problems += _unknown_statuses(coming) + _unclear_notes(coming)
    return Batch(
        f"{layout.vendor or 'attendee'}-{table.container}",
        people=tuple(guest.person for guest in coming),
        papers=authored or (),
        problems=(*problems, *([submissions.CONFIDENTIAL] if unread else [])),
        roster=True,
        cancelled=tuple(cancelled),
        left_out=tuple((+left_out).items()),
        columns=table.columns(unread),
    )


def _person(row: Row) -> Person:
    def filled(name: str, limit: int = values.LINE) -> str:
        return "" if is_empty(text := row.get(name, limit)) else text

    title = filled("title")
    return Person(
        id=row.get("id"),
        name=_name(row),
        affiliation=filled("affiliation"),
        title="" if spoken(title) in CELLS["courtesy"] else title,
        bio=filled("bio", values.PROSE),
        entities=values.entities(Kind.INTEREST, _interests(row)),
        email=next(filter(None, (values.email(cell) for _, cell in row.all("email"))), ""),
        orcid=values.orcid(row.get("orcid")),
        slack_id=row.get("slack_id").upper(),
        group=filled("group"),
    )


def _name(row: Row) -> str:
    whole, first, last = row.get("name"), row.get("first_name"), row.get("last_name")
    parts = f"{first} {last}".strip()
    name = parts if first and last and ("," in whole or " " not in whole) else whole or parts
    name = name or row.get("nickname")
    if address := values.email(name):  # an address must not reach the card
        name = re.sub(rf"(?i)<?{re.escape(address)}>?", "", name).strip()
    return name if row.get("id") else names.given_first(names.tidy(name))


def _interests(row: Row) -> list[str]:
    found = []
    for header, cell in row.all("interests"):
        if is_yes(cell):
            found += (
                [values.text(option[1] or option[2])] if (option := _OPTION.fullmatch(header[:300])) else []
            )
        elif not is_no(cell):
            found += interests.topics(cell)
    return found[:100]


def _subheading(row: Row) -> str | None:
    """For a row such as "Waiting list" or "Speakers", why those under it stay away, if they do."""
    text, *others = [spoken(cell) for cell in row.cells if cell.strip()] or [""]
    if others or len(text) < 5:
        return None
    reasons = (reason for reason, pattern in CELLS["absent"].items() if re.fullmatch(pattern, text))
    return next(reasons, "" if re.fullmatch(CELLS["subheading"], text) else None)


def _why_nobody(row: Row, person: Person) -> str:
    name = spoken(person.name)
    filled = [cell for cell in row.cells if cell.strip()]
    if not person.email and re.search(CELLS["total"], spoken(filled[0])):
        sums = all(not any(letter.isalpha() for letter in cell) for cell in filled[1:])
        if sums or not any(letter.isalpha() for letter in name):
            return "totals or notes"
    if not name:
        return _why_absent(row) or "without a name"
    if not person.id and (re.search(CELLS["placeholder"], name) or name.isdigit()):
        return "placeholders"
    remark = len(filled) == 1 and (is_header(name) or len(name.split()) > _LONGEST_NAME)
    return "totals or notes" if remark and not person.id else ""


def _why_absent(row: Row) -> str:
    for _, cell in row.all("status"):
        for reason, pattern in CELLS["absent"].items():
            if re.search(pattern, spoken(cell)):
                return str(reason)
    remarks = _REMARK.findall(f"{row.get('name')} {row.get('last_name')}")
    remarks += [cell for _, cell in row.all("remark") if not is_no(cell)]
    remarked = any(re.fullmatch(CELLS["absent"][_CANCELLED], spoken(each)) for each in remarks)
    noted = any(_WITHDRAWN.fullmatch(spoken(cell)) for _, cell in row.all("note"))
    if remarked or noted or any(is_yes(cell) for _, cell in row.all("cancelled")):
        return _CANCELLED
    return submissions.NOT_ACCEPTED if submissions.is_refused(row) else ""


def _unknown_statuses(guests: Sequence[_Guest]) -> list[str]:
    cells = (cell for guest in guests for row in guest.rows for _, cell in row.all("status"))
    unknown = Counter(
        values.text(c, 40) for c in cells if spoken(c) and not re.search(CELLS["coming"], spoken(c))
    )
    listed = ", ".join(f"“{status}” ({number})" for status, number in unknown.most_common(5))
    return [f"Counted as attending, with a status that Kith does not know: {listed}."] if unknown else []


def _unclear_notes(guests: Sequence[_Guest]) -> list[str]:
    return [
        f"{guest.person.name} counts as attending, though the note on line {row.line} speaks of cancelling."
        for guest in guests
        for row in guest.rows
        if any(_WITHDRAWN.search(spoken(cell)) for _, cell in row.all("note"))
    ]


def _guests(tickets: Sequence[tuple[Person, Row]]) -> list[_Guest]:
    """Neither an address nor a name alone makes two rows one person."""
    spellings: dict[str, list[str]] = defaultdict(list)
    addressed: dict[tuple[str, str], set[str]] = defaultdict(set)
    affiliations: dict[str, set[str]] = defaultdict(set)
    for person, _ in tickets:
        if person.email:
            addressed[names.key(person.name), spoken(person.affiliation)].add(person.email)
        else:
            affiliations[names.key(person.name)].add(spoken(person.affiliation))

    def identity(person: Person, row: Row) -> str:
        if number := person.slack_id or row.get("author_number"):
            return local_id("number", number, "" if person.slack_id else names.surname(person.name))
        name, place = names.key(person.name), spoken(person.affiliation)
        elsewhere = addressed[name, place]
        if address := person.email or (min(elsewhere) if len(elsewhere) == 1 else ""):
            known = spellings[address]
            if not (
                same := [each for each in known[:_MAX_COMPARED] if names.could_be_same(each, person.name)]
            ):
                known.append(person.name)
            # Hashed, since it may be a buyer's, and must not outlive their erasure in this row.
            return local_id(
                sha256(address.encode()).hexdigest()[:16], names.key(same[0] if same else person.name)
            )
        return local_id(name, place if len(affiliations[name]) > 1 else "")

    guests: dict[str, _Guest] = {}
    for person, row in tickets:
        identifier = person.id or identity(person, row)
        guest = guests.setdefault(identifier, _Guest(replace(person, id=identifier)))
        if guest.rows and is_given(identifier) and not names.could_be_same(person.name, guest.person.name):
            raise KithError(
                f"Lines {guest.rows[0].line} and {row.line} give the id {identifier} to two people, "
                f"{guest.person.name} and {person.name}. Give each their own."
            )
        if guest.rows and not _why_absent(row):
            guest.person = replace(overlay([person, guest.person]), id=identifier, name=guest.person.name)
        guest.rows.append(row)
    return list(guests.values())


def _keep_own_addresses(guests: Sequence[_Guest]) -> None:
    """An address links a chat account to a card, so a buyer's must not stay on a colleague's ticket."""
    sharing: dict[str, list[_Guest]] = defaultdict(list)
    for guest in guests:
        sharing[guest.person.email].append(guest)
    for address, group in sharing.items():
        if not address:
            continue
        mailbox = spoken(address.partition("@")[0])
        scores = [fuzz.token_sort_ratio(mailbox, names.spelling(guest.person.name)) for guest in group]
        best = max(scores)
        plainly_one = best >= 60 and scores.count(best) == 1
        for guest, score in zip(group, scores, strict=True):
            if _is_buyers(guest) if len(group) == 1 else not (plainly_one and score == best):
                guest.person = replace(guest.person, email="")


def _is_buyers(guest: _Guest) -> bool:
    """The ticket gave no address of its own, and the order's bears no part of this person's name."""
    own, *fallbacks = [cell for _, cell in guest.rows[0].all("email")] or [""]
    mailbox = guest.person.email.partition("@")[0]
    named = any(word in mailbox for word in names.words(guest.person.name) if len(word) > 2)
    return bool(fallbacks) and not values.email(own) and not named
