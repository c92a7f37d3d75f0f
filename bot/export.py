"""Everything held on a person or an account, in a form that its owner can read."""

import json
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from bot import references
from bot.handlers.introductions import sides
from bot.turn import Services, Turn
from core.query import Subject
from core.records import Community
from core.store import broadcasts, communities, contacts, members, people, works
from core.store.db import Transaction


def as_json(held: dict[str, Any]) -> bytes:
    return json.dumps(held, ensure_ascii=False, indent=2, default=str).encode()


def of_person(store: Transaction, community: Community, key: int) -> dict[str, Any]:
    listing = people.listings(store, community, key=key)[key]
    if listing is None:
        return {}
    papers, talks = works.keys_by(store, key)
    return {
        **asdict(listing.person),
        "shown": listing.shown,
        "papers": [
            {"title": p.title, "year": p.year, "venue": p.venue} for p in works.papers_by_key(store, papers)
        ],
        "disowned_papers": [
            paper.title for paper in works.papers_by_key(store, people.disowned_by(store, key))
        ],
        "as_imported": [asdict(record) for record in people.imported_as(store, key) if record],
        "talks": works.talk_titles(store, talks),
        "bookmarks": works.talk_titles(store, listing.bookmarks),
        "connections": len(listing.connections),
    }


def of_account(services: Services, store: Transaction, key: int) -> dict[str, Any]:
    now = datetime.now(UTC)
    turn = Turn.begin(services, store, now, key)
    if turn is None:
        return {}
    own, account = turn.own, turn.account
    places = []
    for member in members.of_account(store, key):
        community = communities.get(store, member.community)
        view = Turn.begin(services, store, now, key, member.community)
        if community and view:
            places.append(
                {
                    "community": community.name,
                    "organizer": member.organizer,
                    "banned": member.banned,
                    "hidden": member.hidden,
                    "card": member.person and of_person(store, community, member.person),
                    **(_marks(view) if view.community else {}),
                }
            )
    return {
        "account": {**account.address._asdict(), "name": account.name, "handle": account.handle},
        "muted_until": account.muted_until,
        "communities": places,
        "private_profile": asdict(own.facts),
        "what_if": asdict(own.steering.what_if),
        "sliders": dict(own.steering.sliders),
        "inverted": sorted(own.steering.inverted),
        "variety": own.steering.variety,
        "small_companies": own.steering.small_companies,
        "item_weights": dict(own.steering.item_weights),
        "paper_weights": {
            paper.title: own.steering.paper_weights[paper.key]
            for paper in works.papers_by_key(store, own.steering.paper_weights)
        },
        "ratings": _named(
            turn, {each.subject: each.stars for each in own.ratings if each.subject.kind != "person"}
        ),
        "linkedin_connections": [asdict(contact) for contact in contacts.of(store, key)],
        "linkedin_weights": _named(
            turn, {Subject("contact", k): w for k, w in own.steering.contact_weights.items()}
        ),
    }


def _marks(turn: Turn) -> dict[str, Any]:
    """Other people are named only if they are visible now."""
    own, index = turn.own, turn.index

    def names(keys: frozenset[int]) -> list[str]:
        return sorted(person.name for key in keys - index.hidden if (person := index.person(key)))

    return {
        "claims_to_be": names(frozenset([turn.claimed] if turn.claimed else [])),
        "known": names(own.known - (turn.unseen() - own.blocked)),
        "followed": names(own.followed - (turn.unseen() - own.blocked)),
        "blocked": names(own.blocked),
        "connected_to": names(turn.query().connections - turn.unseen()),
        "suggested_in_broadcasts": names(
            frozenset(broadcasts.of_person(turn.store, turn.mine.person.key) if turn.mine else ())
            - turn.unseen()
        ),
        "introductions": sides.summary(turn),
        "notes_sent": [request.note for request in sides.outgoing(turn) if request.note],
        "bookmarks": [index.talks[key].title for key in sorted(own.bookmarks) if key in index.talks],
        "ratings": _named(
            turn, {each.subject: each.stars for each in own.ratings if each.subject.kind == "person"}
        ),
        "weights_on_people": _named(
            turn, {Subject("person", k): w for k, w in own.steering.person_weights.items()}
        ),
    }


def _named(turn: Turn, values: dict[Subject, int]) -> list[tuple[str, int]]:
    return [(name, value) for subject, value in values.items() if (name := references.name_of(turn, subject))]
