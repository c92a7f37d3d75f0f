"""The lists of roles, companies and similar people."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from bot.commands import Command, Jobs, Meet, PathTo, Plain, Similar, WhatIf, Why
from bot.conversation import View
from bot.handlers.career import contacts, names, pictures, reasons
from bot.language.remarks import field_asked_for, remark_in
from bot.messages import Button, Card, Item, Reply, Text
from bot.replies import extended, item, note, prefaced, say
from bot.turn import PAGE, Turn, page_size
from bot.wording import clipped, listed, quoted
from core.query import Subject, Suggestion
from core.rank.careers.evidence import Pointer, main_reason
from core.rank.careers.outlook import KINDS, Outlook, Prospects
from core.records import Edits, Kind
from core.store import members

ADD_ONET = "The host can add every occupation with: kith import onet"
NO_ONET = (
    "I have no careers to learn from here yet. Whoever runs this Kith can switch career advice on with one "
    "command: kith import onet. Your LinkedIn data export would do too: send me its zip."
)
NO_NETWORK = (
    "For {} I need a network that has them. "
    "Send me the zip of your LinkedIn data export, which stays private."
)
IMAGINED = "What a what-if adds counts extra, as the newest thing in your profile."
LEADS = {
    "roles": "the roles that fit you best:",
    "companies": "the companies that fit you best:",
    "similar": "the careers most like yours:",
}
SIZE = "A company's size here is how many people I know of who have worked there, not its real headcount."
DIRECTIONS = "These are directions that other careers took, not vacancies."
NO_VACANCIES = "I know of no vacancies or locations: my lists show the kinds of work that fit you."


def jobs(turn: Turn, command: Jobs) -> Reply:
    reply = _page(turn, command.kind or "roles", page_size(command.count))
    if reply.items and (field := field_asked_for(turn.said)):
        lead = f"I can't narrow the list to {quoted(field)}. Try it as a what-if, to see what it would open."
        return extended(
            prefaced(reply, lead), buttons=[turn.button(f"Try {clipped(field, 28)}", WhatIf((field,)))]
        )
    return reply


def similar(turn: Turn, command: Similar) -> Reply:
    return _page(turn, "similar", page_size(command.count))


def more(turn: Turn) -> Reply:
    shown, listing = turn.conversation.shown, turn.listing
    if shown is None:
        return jobs(turn, Jobs())
    if isinstance(listing, Meet):
        return contacts.contacts_at(turn, listing, shown.subjects) or say("That is all of them.")
    count = listing.count if isinstance(listing, Jobs | Similar) else None
    return _page(turn, shown.view, page_size(count), shown.subjects)


def ranked(turn: Turn, prospects: Prospects, view: View, count: int) -> list[Suggestion]:
    if view in KINDS:
        return list(prospects.suggestions(KINDS[view], count))
    return [
        replace(prospects.resemblance(subject), name=names.name_of(turn, subject) or "")
        for subject in nearest(turn, prospects, count)
    ]


def nearest(turn: Turn, prospects: Prospects, count: int) -> list[Subject]:
    def attends(subject: Subject) -> bool:
        return subject.kind == "contact" or bool((person := turn.person(subject.key)) and person.attending)

    return prospects.nearest(count, attends)


def cards(
    prospects: Prospects,
    page: Mapping[int, Suggestion],
    stressed: Mapping[Subject, Collection[str]] | None = None,
) -> list[Card]:
    """`stressed` gives the items that a card should name if it can. Otherwise it prefers a new one."""
    found, named = [], set[str]()
    for rank, suggestion in page.items():
        subject, name = suggestion.subject, clipped(suggestion.name, 100)
        if subject.kind in ("person", "contact"):
            job, shared = reasons.job_of(prospects, subject), reasons.in_common(prospects, suggestion)
            found.append(Card(name, rank, job, detail=shared))
            continue
        kind = Kind(subject.kind)
        reason = main_reason(prospects, kind, subject.key, (stressed or {}).get(subject, ()), named)
        repeated = reason.item.key in named
        named.add(reason.item.key)
        detail = reasons.reason(kind, reason)
        if isinstance(reason, Pointer):
            detail += reasons.about_the_work(prospects, subject.key, describe=repeated)
        found.append(Card(name, rank, detail=detail))
    return found


def items(turn: Turn, suggestions: Sequence[Suggestion]) -> list[Item]:
    people = [turn.person(s.subject.key) if s.subject.kind == "person" else None for s in suggestions]
    return [item(s, person.id if person else None) for s, person in zip(suggestions, people, strict=True)]


def remember(turn: Turn, view: View, subjects: Sequence[Subject], count: int) -> None:
    listing = (
        Similar(count) if view == "similar" else Jobs("roles" if view == "roles" else "companies", count)
    )
    turn.show(view, subjects, listing)


def footnote(turn: Turn, prospects: Prospects, view: View, suggestions: Sequence[Suggestion]) -> Text | None:
    steering = prospects.query.steering
    what_if = steering.what_if
    from_onet = view == "roles" and any(
        panel is None for s in suggestions for panel, _ in prospects.ranking(Kind.ROLE).votes(s.subject.key)
    )
    notes = [
        f"What-if: {described(what_if)}." if what_if else "",
        f"Variety is at {steering.variety}." if steering.variety and view in KINDS else "",
        SIZE if steering.small_companies and view == "companies" else "",
        IMAGINED if what_if.added and turn.first_time("imagined") else "",
        DIRECTIONS if view in KINDS and not from_onet and turn.first_time("directions") else "",
        NO_VACANCIES if view in KINDS and remark_in(turn.said) == "vacancies" else "",
        reasons.ONET_CREDIT if from_onet else "",
    ]
    return note(" ".join(filter(None, notes)))


def described(edits: Edits) -> str:
    """ "with C++ and MBA, without PhD"."""
    sides = {"with": edits.added, "without": edits.removed}
    named = {word: list(dict.fromkeys(map(names.label, entities))) for word, entities in sides.items()}
    return ", ".join(f"{word} {listed(labels, 5)}" for word, labels in named.items() if labels)


def what_if_buttons(turn: Turn) -> list[Button]:
    steps = [turn.button("Keep", Plain("keep")), turn.button("Drop", Plain("drop"))]
    return steps if turn.own.steering.what_if else []


def has_others(turn: Turn) -> bool:
    """Whether anyone else is here, to meet or to see a card. A lone job seeker has a community too."""
    if turn.community is None:
        return False
    if turn.index.attending.sum() > bool(turn.mine and turn.mine.person.attending):
        return True
    everyone = members.of_community(turn.store, turn.community.key)
    return any(member.account not in turn.own_accounts for member in everyone)


def has_companies(outlook: Outlook) -> bool:
    return any(panel.network.targets[Kind.COMPANY].keys.size for panel in outlook.panels)


def obstacle(turn: Turn, prospects: Prospects, view: View) -> Reply | None:
    """What is missing before there can be a list, and how to supply it."""
    outlook = prospects.outlook
    if not outlook.panels and not outlook.sources.onet:
        return say(NO_ONET, buttons=[turn.button("Who should I meet?", Meet())] if has_others(turn) else [])
    if view not in _lists_on_offer(prospects):
        wanted = "companies" if view == "companies" else "similar people"
        return say(NO_NETWORK.format(wanted), buttons=[turn.button("Roles for me", Jobs("roles"))])
    if prospects.query.profile and not prospects.query.imagined:
        return say("Nothing is left of your profile to go on.", buttons=what_if_buttons(turn)[1:])
    if not prospects.query.imagined:
        turn.ask("career")
        return say(
            'What do you do, or what did you study? Say something like "I\'m a nurse", or send me your CV.'
        )
    return None


def nothing_fits(turn: Turn, prospects: Prospects, view: View) -> Reply:
    profile = turn.button("My profile", Plain("profile_show"))
    if not prospects.items:
        return say(
            "Every item of your profile is switched off.",
            buttons=[profile, turn.button("Reset", Plain("reset"))],
        )
    turn.ask("career")
    what = "people with a career like yours" if view == "similar" else view
    have = listed([clipped(each.label, 40) for each in prospects.items], 3)
    return say(
        f"I can't find {what} from {have} alone. Tell me a job, a skill or your subject, or send your CV.",
        note(ADD_ONET if view == "roles" and not prospects.outlook.sources.onet else ""),
        buttons=[profile, *what_if_buttons(turn)],
    )


def _page(turn: Turn, view: View, count: int, seen: Sequence[Subject] = ()) -> Reply:
    prospects = names.outlook(turn).prospects()
    if blocked := obstacle(turn, prospects, view):
        return blocked
    fresh = [s for s in ranked(turn, prospects, view, len(seen) + count + 1) if s.subject not in seen]
    page = dict(enumerate(fresh[:count], len(seen) + 1))
    if not page and seen:
        return say("That is all that I have a reason for.", buttons=other_lists(turn, prospects, view))
    if not page:
        return nothing_fits(turn, prospects, view)
    suggestions, first = list(page.values()), len(seen) + 1
    remember(turn, view, [*seen, *(s.subject for s in suggestions)], count)
    noun = "people" if view == "similar" else view
    picture = (
        pictures.their_targets(prospects, "Where careers like yours lead", suggestions)
        if view == "similar"
        else None
    )
    buttons = [turn.button(f"Why {rank}", Why(subject=page[rank].subject)) for rank in list(page)[:3]]
    if len(fresh) > count:
        buttons.append(turn.button("More", Plain("more")))
    if view in KINDS and len(page) > 1 and count <= PAGE:
        last = page[max(page)]
        buttons.append(turn.button(f"How to reach {max(page)}", PathTo(last.name)))
    return say(
        f"More {noun}:" if seen else LEADS[view].capitalize(),
        *cards(prospects, page),
        picture or pictures.bars(prospects, page, f"these {noun}"),
        footnote(turn, prospects, view, suggestions),
        buttons=[
            *what_if_buttons(turn),
            *buttons,
            *(other_lists(turn, prospects, view) if first == 1 else ()),
        ],
        items=items(turn, suggestions),
    )


def _lists_on_offer(prospects: Prospects) -> dict[View, tuple[str, Command]]:
    offers: dict[View, tuple[str, Command]] = {"roles": ("Roles", Jobs("roles"))}
    if has_companies(prospects.outlook):
        offers["companies"] = "Companies", Jobs("companies")
    if prospects.outlook.panels:
        offers["similar"] = "Similar people", Similar()
    return offers


def other_lists(turn: Turn, prospects: Prospects, view: View) -> list[Button]:
    return [turn.button(*offer) for other, offer in _lists_on_offer(prospects).items() if other != view]
