"""Files sent in chat: a user's own career or papers, or an organizer's lists to preview and confirm."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from bot.commands import Meet, Merge
from bot.conversation import Question
from bot.errands import errand
from bot.handlers.records import own_record
from bot.messages import Reply, Uploaded
from bot.replies import Changed, note, say
from bot.turn import QUESTION_LIFE, Turn
from bot.wording import HEADINGS, clipped, counted, listed, quoted
from core.apart import apart_if
from core.entities.profile import distinct, edited, profile_of
from core.errors import KithError
from core.importing.own_papers import NOT_NAMED
from core.importing.report import Report
from core.readers import cv, limits, packed
from core.readers.batch import Batch
from core.readers.headers import parse_choices
from core.readers.options import Options
from core.records import Entity
from core.store import accounts, contacts, people, previews, uploaded

SMALL_FILE = 20_000  # bytes; the server reads no larger one in its own process


@dataclass(frozen=True, slots=True)
class Received:
    batch: Batch | packed.Packed  # a career, or anything else
    for_everyone: bool = False  # the caption says that it is not the sender's own


def read(upload: Uploaded) -> Received:
    """The caption stands in for the command line's options: "name=Guest", "all accepted", "import"."""
    caption = upload.caption
    choices = [each for each in re.split(r"[\n;]", caption) if re.match(r"[\w ]+=", each.strip())]
    accepted = bool(re.search(r"(?im)(^|[;.] *)all (were |are )?accepted\W*$", caption))
    try:
        # A PDF's text is always taken out by another process.
        large = len(upload.data) > SMALL_FILE and not upload.data.startswith(b"%PDF-")
        batch = apart_if(large, packed.read)(
            upload.data, Options(parse_choices(choices), accepted, limits.MAX_DOCUMENT_BYTES)
        )
    except KithError as error:
        raise KithError(f"I could not use {quoted(upload.name)}. {_in_chat(str(error))}") from error
    return Received(batch, bool(re.search(r"(?i)\bimport\b", caption)))


def read_pasted(text: str) -> Received | None:
    batch = cv.recognise(text, "cv-text")
    return Received(batch) if batch else None


def receive(turn: Turn, received: Received) -> Reply | Changed:
    batch = received.batch
    shared = received.for_everyone and turn.is_organizer
    if isinstance(batch, Batch):
        if batch.private or not shared:
            if batch.contacts:
                errand("contacts", partial(_keep_contacts, turn, batch))
            return take_career(turn, batch)
        batch = packed.pack(batch)
    if batch.format == "bibtex" and not turn.is_organizer:
        return _take_papers(turn, batch)
    if not turn.is_organizer:
        raise KithError(
            "Only an organizer can import lists, programmes and other people's records, so I kept nothing. "
            "You can send me your own CV, LinkedIn archive or .bib file."
        )
    report = errand("preview", partial(_with_file, turn, uploaded.preview, batch.data))
    if not report.changed:
        return _reported(turn, report, "I have all of that already")
    previews.keep(turn.store, turn.account.key, turn.here.key, batch.data, turn.now + QUESTION_LIFE)
    return say(
        f"Here is what that file would bring into {turn.here.title}: {report.summary()}",
        *map(_in_chat, report.details()),
        "Nothing is imported yet. Shall I import it?",
        buttons=turn.ask("import", "Import", "Cancel"),
    )


def answer(turn: Turn, question: Question, agreed: bool) -> Reply:
    report = errand("import", partial(_confirm, turn)) if agreed and turn.is_organizer else None
    previews.discard(turn.store, turn.account.key)
    if not agreed:
        return say("I imported nothing, and have discarded what I read.")
    if report is None:
        return say("That preview no longer stands, so I imported nothing. Please send the file again.")
    return _reported(turn, report, "Imported")


def _confirm(turn: Turn) -> Report | None:
    with turn.services.database.read() as store:
        data = previews.get(store, turn.account.key, turn.here.key)
    if data is None:
        return None
    report = _with_file(turn, uploaded.confirm, data, turn.account.key, turn.now)
    turn.services.catalog.current(turn.here.key)  # "Imported" means that the next list has them
    return report


def _with_file(turn: Turn, job: Callable[..., Report], data: bytes, *arguments: Any) -> Report:
    database = turn.services.database
    with database.read() as store:
        large = len(data) > SMALL_FILE or people.is_large(store, turn.here.key)
    return apart_if(large, job)(database, turn.here, data, *arguments)


def _keep_contacts(turn: Turn, batch: Batch) -> None:
    """Stored and made ready for ranking, which takes too long for the turn."""
    services, key = turn.services, turn.account.key
    with services.database.write() as store:
        if accounts.find(store, key, lock=True) is None:
            raise KithError("Your account has just been erased, so I kept nothing.")
        revision = contacts.replace(store, key, batch.contacts)
    with services.database.read() as store:
        services.career_sources.of(store, None, key, revision)


def _reported(turn: Turn, report: Report, lead: str) -> Reply:
    buttons = [
        turn.button(
            clipped(f"Merge {doubt.second_id}", 40), Merge("merge", (doubt.first_id, doubt.second_id))
        )
        for doubt in report.doubtful[:3]
    ]
    after = Report(report.format, joined=report.joined, doubtful=report.doubtful)
    return say(f"{lead}: {report.summary()}", *after.details(), buttons=buttons)


def _in_chat(advice: str) -> str:
    advice = re.sub(r'with --column "([^"]+)"', r"by sending it again with the caption “\1”", advice)
    return advice.replace("import it with --all-accepted", "send it again with the caption “all accepted”")


def take_career(turn: Turn, batch: Batch) -> Changed:
    """Into the sender's private profile, beside what they have typed. The caller stores the contacts."""
    found = tuple(distinct(entity for person in batch.people for entity in profile_of(person)).values())
    if not found and not batch.contacts:
        raise KithError("That file names no jobs, education or skills, so your profile is as it was.")
    what = "LinkedIn data" if batch.private else "CV"
    card = profile_of(turn.me) if turn.me else ()
    held = distinct(turn.profile)
    fresh = [entity for key, entity in distinct(found).items() if not (entity.inferred and key in held)]
    turn.change(f"reading your {what}", facts=edited(turn.own.facts, card, fresh))
    lines = [
        _line(label, [each for each in found if each.kind is kind and not each.inferred])
        for kind, label in HEADINGS.items()
    ]
    lines.append(_line("Inferred from the text", [each for each in found if each.inferred]))
    if batch.contacts:
        lines.append(f"Your private network: {counted(len(batch.contacts), 'connection')}")
    return Changed(
        "\n".join([f"I read your {what}:", *filter(None, lines)]) + ".",
        half="career",
        notes=(
            "Only you can see this, and I kept neither the file nor your contact details. "
            "To correct it, say “remove …” or “I also know …”.",
        ),
    )


def _line(label: str, entities: list[Entity]) -> str:
    return f"{label}: {listed([clipped(each.text, 50) for each in entities], 20)}" if entities else ""


def _take_papers(turn: Turn, batch: packed.Packed) -> Reply:
    sender = turn.account.key, turn.now, own_record(turn)
    report = errand("papers", partial(_with_file, turn, uploaded.add_own_papers, batch.data, *sender))
    others, refused = report.left_out[uploaded.UNNAMED], report.left_out[NOT_NAMED]
    held = counted(report.papers, "paper")
    return say(
        "I added nothing."
        if not report.papers
        else f"Your card now has the {held} from that file, for everyone here to see."
        if report.changed
        else f"Your card already has the {held} from that file.",
        f"I left out {counted(others, 'entry', 'entries')} without your name." if others else None,
        f"I left out {counted(refused, 'paper')} that I already hold with other authors and not you. "
        "If my record is wrong, ask an organizer to import the entry."
        if refused
        else None,
        *report.problems[:3],
        note("Other people's cards are unchanged: a co-author here can send the same file."),
        note("To take one off, say “that paper is not mine” with words of its title."),
        buttons=[turn.button("Who should I meet?", Meet())],
    )
