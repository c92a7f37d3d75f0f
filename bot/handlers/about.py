"""A person's card, and a talk's details."""

from bot import reasons
from bot.commands import Mark, Plain, Why
from bot.handlers.explain import next_steps
from bot.messages import Item, Reply, Text
from bot.references import place_of
from bot.replies import note, say
from bot.turn import Turn
from bot.wording import HEADINGS, clipped, counted, listed, quoted, sentence
from core.corpus import PAPER
from core.query import Subject
from core.rank.people.asker import Asker
from core.rank.people.evidence import Evidence
from core.records import Entity, Person
from core.store import works


def person_card(turn: Turn, person: Person) -> Reply:
    papers = works.papers_by_key(turn.store, turn.index.works_of(person.key, PAPER))
    topics = reasons.own_topics(Evidence(Asker(turn.index, turn.query()), person)) if papers else None
    if turn.me and turn.me.key == person.key:
        buttons = [turn.button("My profile", Plain("profile_show"))]
    else:
        buttons = [turn.button("Why", Why(subject=Subject("person", person.key))), *next_steps(turn, person)]
    return say(
        Text(person.name, "heading"),
        ", ".join(filter(None, [person.title * bool(person.affiliation), place_of(person, 200)])),
        clipped(person.bio, 400),
        topics and sentence(topics),
        "\n".join(_sections(person.entities)),
        f"{counted(len(papers), 'paper')}; the latest is {quoted(papers[0].title, 110)}." if papers else None,
        reasons.speaking(turn, person.key),
        note("" if person.attending else "Not on the attendee list."),
        buttons=buttons,
        items=[Item(person.id, person.name, 0, {})],
    )


def _sections(entities: tuple[Entity, ...]) -> list[str]:
    texts = {
        name: [clipped(e.text, 60) for e in entities if e.kind is kind] for kind, name in HEADINGS.items()
    }
    return [f"{name}: {listed(list(dict.fromkeys(found)), 8)}" for name, found in texts.items() if found]


def speakers_of(turn: Turn, talk: int) -> str:
    return listed([person.name for key in turn.index.speakers(talk) if (person := turn.person(key))], 3)


def talk_card(turn: Turn, key: int) -> Reply:
    talk, saved = turn.index.talks[key], key in turn.own.bookmarks
    mark = Mark(subject=Subject("talk", key), intent="bookmark", remove=saved)
    return say(
        Text(talk.title, "heading"),
        speakers_of(turn, key),
        reasons.when_and_where(talk, turn.here.timezone),
        clipped(talk.abstract, 600),
        buttons=[turn.button("Remove bookmark" if saved else "Bookmark", mark)],
    )
