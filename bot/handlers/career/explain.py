"""Why a role, company or similar person is suggested, and what there is to know about one."""

from dataclasses import replace
from itertools import islice

from bot.commands import About, Change, Meet, PathTo, Rate, Weigh, Why
from bot.handlers.career import names, pictures, reasons
from bot.messages import Button, Picture, Reply, Text
from bot.replies import note, say
from bot.turn import PAGE, Turn
from bot.wording import clipped, counted, listed, sentence
from core.entities.profile import key_of
from core.entities.resolve import known, resolve
from core.query import Subject, Suggestion
from core.rank.careers import evidence, lookup
from core.rank.careers.gaps import LEARNABLE, traits
from core.rank.careers.outlook import SUBJECTS, Outlook, Prospects
from core.records import Kind

_TRAITS = {
    Kind.ROLE: {"They have": LEARNABLE, "Their other roles": (Kind.ROLE,), "Where": (Kind.COMPANY,)},
    Kind.COMPANY: {
        "Their roles": (Kind.ROLE,),
        "They have": LEARNABLE,
        "Other employers": (Kind.COMPANY,),
    },
}


def why(turn: Turn, subject: Subject) -> Reply:
    prospects = names.outlook(turn).prospects()
    if subject.kind not in SUBJECTS.values():
        return _why_similar(turn, prospects, subject)
    kind, key = Kind(subject.kind), subject.key
    suggestion, ranking = prospects.suggestion(kind, key), prospects.ranking(kind)
    buttons = [
        turn.button("What would it take?", PathTo(suggestion.name)),
        turn.button("About it", About(subject=subject)),
    ]
    if (rank := ranking.rank(key)) is None:
        return say(
            f"{suggestion.name} is not on your list: {absence(prospects, kind, key)}.", buttons=buttons
        )
    found: list[evidence.Backing | evidence.Pointer] = []
    for panel, _ in sorted(ranking.votes(key), key=lambda vote: -vote[1]):
        found += (
            evidence.backings(prospects, panel, kind, key) if panel else evidence.pointers(prospects, key)
        )
    people = [_named(turn, prospects, s) for s, alike in evidence.voters(prospects, kind, key, PAGE) if alike]
    picture: Picture | None = pictures.columns(
        prospects,
        f"How you get to {clipped(suggestion.name, 50)}",
        people,
        kind,
        [key, *ranking.keys[:10].tolist()],
    )
    bullets = [reasons.reason(kind, each) for each in found[:4]]
    if starts := evidence.starting_points(prospects, kind, key):
        bullets[3:] = [reasons.route(starts)]
    leading = next(iter(suggestion.contributions))
    return say(
        f"{suggestion.name} is number {rank} for you. Its score comes from {_shares(suggestion)}.",
        "\n".join(f"• {sentence(bullet)}" for bullet in bullets),
        _discounts(prospects, kind, key),
        *(
            described_by_onet(prospects.outlook, suggestion.name)
            for _ in prospects.outlook.occupation(key)
            if not people
        ),
        f"Most like you among them: {listed([person.name for person in people[:3]])}." if people else None,
        picture or pictures.bars(prospects, {rank: suggestion}, clipped(suggestion.name, 40)),
        note(reasons.ONET_CREDIT if any(isinstance(each, evidence.Pointer) for each in found) else ""),
        buttons=[
            *buttons,
            turn.button(f"Less of {clipped(leading, 24)}", Weigh((Change(leading, "down"),))),
            turn.button("Not interested", Rate(subject=subject, stars=1)),
        ],
    )


def about(turn: Turn, subject: Subject) -> Reply:
    outlook = names.outlook(turn)
    if subject.kind not in SUBJECTS.values():
        return _about_contact(turn, outlook, subject)
    kind, key = Kind(subject.kind), subject.key
    name = outlook.name(kind, key) or ""
    buttons = [
        turn.button("Why for me?", Why(subject=subject)),
        turn.button("What would it take?", PathTo(name)),
    ]
    if kind is Kind.COMPANY:
        buttons.append(turn.button("Who is there?", Meet(affiliation=name)))
    occupation = described_by_onet(outlook, name) if kind is Kind.ROLE else None
    return say(
        Text(name, "heading"),
        who_holds(outlook, kind, key, name),
        occupation,
        note(reasons.ONET_CREDIT if occupation else ""),
        buttons=buttons,
    )


def absence(prospects: Prospects, kind: Kind, key: int) -> str:
    if prospects.holds(kind, key):
        return "it is in your profile already"
    if Subject(SUBJECTS[kind], key) in prospects.query.dismissed:
        return "you said that you are not interested"
    if key in prospects.own(kind):
        return "I leave out the places and roles that your own profile names"
    if count := prospects.outlook.holders(kind, key):
        group = reasons.holders(kind, count).replace("1 person", "one person")
        return f"you have nothing in common yet with the {group}"
    return (
        "nobody here has held it" if prospects.outlook.panels else "nothing in your profile points to it yet"
    )


def described_by_onet(outlook: Outlook, title: str) -> str | None:
    occupation, onet = lookup.occupation_for(outlook, title), outlook.sources.onet
    if occupation is None or onet is None:
        return None
    same = resolve(Kind.ROLE, occupation.name).key == resolve(Kind.ROLE, title).key
    lines = {
        "The work" if same else f"Nearest in O*NET is {occupation.name}": reasons.summary(
            occupation.description, 260
        ),
        "Preparation": reasons.PREPARATION.get(occupation.zone, ""),
        "Postings often ask for": listed(onet.telling(occupation.in_demand), 6),
        "Related": "; ".join(onet.occupations[place].name for place in occupation.related[:3]),
    }
    return "\n".join(f"{heading}: {text}" for heading, text in lines.items() if text)


def who_holds(outlook: Outlook, kind: Kind, key: int, name: str) -> str:
    counts = {panel.members: len(panel.holders(kind, key)) for panel in outlook.panels}
    did = "held this role" if kind is Kind.ROLE else "worked there"
    who = [
        counted(count, "person here", "people here")
        if members == "person"
        else f"{count:,} of your connections"
        for members, count in counts.items()
        if count
    ]
    if not who:
        return ""
    total = sum(counts.values())
    lines = [f"{listed(who)} {'has' if total == 1 else 'have'} {did}."]
    for heading, kinds in _TRAITS[kind].items():
        # What a single holder has says nothing about many, and is often a stray word of a CV.
        usual = (
            t
            for t in traits(outlook, kind, key, kinds, 1 if total <= 2 else 2)
            if key_of(t.entity) != resolve(kind, name).key
            and (t.holders > 1 or kinds != LEARNABLE or known(t.entity.kind, t.entity.text))
        )
        if shared := list(islice(usual, 4)):
            lines.append(f"{heading}: {reasons.with_counts(shared)}")
    return "\n".join(lines)


def _discounts(prospects: Prospects, kind: Kind, key: int) -> str:
    """What the weights for variety and for smaller companies did to it."""
    outlook, steering = prospects.outlook, prospects.query.steering
    holders, twin = outlook.holders(kind, key), prospects.ranking(kind).twins.get(key)
    has = f"this one has {holders:,}"
    lines = []
    if steering.small_companies and kind is Kind.COMPANY:
        lines.append(
            f"With smaller companies at {steering.small_companies}, a company counts less the more people "
            f"I know of who have worked there: {has}."
        )
    elif steering.variety and holders:
        lines.append(
            f"With variety at {steering.variety}, a {kind} counts less the more holders it has: {has}."
        )
    elif steering.variety:
        lines.append(f"With variety at {steering.variety}, occupations that go by many titles count less.")
    if twin:
        lines.append(f"It loses for being like {clipped(outlook.name(kind, twin) or '', 60)}, higher up.")
    return " ".join(lines)


def _why_similar(turn: Turn, prospects: Prospects, subject: Subject) -> Reply:
    person = _named(turn, prospects, subject)
    if not person.contributions:
        return say(f"{person.name} adds nothing to your lists just now.", buttons=_weighing(turn, person))
    return say(
        f"{person.name}: {reasons.in_common(prospects, person)}. The likeness comes from {_shares(person)}.",
        reasons.grouped(prospects.outlook.sources.career(subject), 5),
        pictures.their_targets(prospects, f"Where {clipped(person.name, 40)} leads you", [person])
        or pictures.bars(prospects, {1: person}, clipped(person.name, 40)),
        buttons=_weighing(turn, person),
    )


def _about_contact(turn: Turn, outlook: Outlook, subject: Subject) -> Reply:
    person = _named(turn, outlook.prospects(), subject)
    return say(
        Text(person.name, "heading"),
        reasons.grouped(outlook.sources.career(subject), 4),
        note("From your LinkedIn export, which only you see."),
        buttons=[turn.button("How alike are we?", Why(subject=subject)), *_weighing(turn, person)],
    )


def _weighing(turn: Turn, person: Suggestion) -> list[Button]:
    return [
        turn.button("More like them", Weigh((Change("", "up", amount="large", subject=person.subject),))),
        turn.button("Less like them", Weigh((Change("", "down", amount="large", subject=person.subject),))),
    ]


def _named(turn: Turn, prospects: Prospects, subject: Subject) -> Suggestion:
    return replace(prospects.resemblance(subject), name=names.name_of(turn, subject) or "")


def _shares(suggestion: Suggestion) -> str:
    parts = [
        f"{clipped(name, 50)} ({part / suggestion.score:.0%})"
        for name, part in suggestion.contributions.items()
    ]
    return listed(parts, 3)
