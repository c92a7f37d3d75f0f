"""Sends each command to its handler. Permission is checked here, once."""

from dataclasses import replace
from typing import assert_never

from bot import references, stamps
from bot.commands import (
    About,
    Answer,
    Ban,
    Broadcast,
    Command,
    Decide,
    Disown,
    Identify,
    Introduce,
    Jobs,
    Link,
    Mark,
    Meet,
    Merge,
    Mute,
    PathTo,
    Plain,
    ProfileEdit,
    Rate,
    Similar,
    Switch,
    Talks,
    Weigh,
    WhatIf,
    Why,
)
from bot.conversation import Question
from bot.handlers import (
    about,
    basics,
    broadcast,
    career,
    explain,
    marks,
    meet,
    membership,
    moderation,
    newcomer,
    privacy,
    ratings,
    records,
    steer,
    talks,
    uploads,
)
from bot.handlers.introductions import answering, asking
from bot.messages import Reply
from bot.replies import Changed, extended, note, prefaced, say
from bot.turn import Turn, page_size
from core.errors import KithError

ORGANIZERS_ONLY = frozenset(
    {"claims", "approve", "reject", "ban", "audit", "stats", "merge", "split", "broadcast"}
    | {"broadcast_test", "broadcast_confirm", "broadcast_cancel", "broadcast_status"}
)
_ASK_AGAIN = {
    "choice": "Give me its number.",
    ratings.TUNING: 'Give me 1 to 5 stars, 3 if you cannot tell, or say "done".',
    "delete": 'To erase everything, say "yes".',
}
_NODS = frozenset({"ok", "okay", "k", "fine", "right", "alright", "👍"})  # may mean only "I have read that"


def run(turn: Turn, command: Command, question: Question | None = None) -> Reply | Changed:
    """`question` is what Kith asked last, if it still stands."""
    if command.intent in ORGANIZERS_ONLY and not turn.is_organizer:
        raise KithError("Only an organizer can do that.")
    match command:
        case Meet():
            return _meet(turn, command)
        case Jobs():
            return career.jobs(turn, command)
        case Similar():
            return career.similar(turn, command)
        case WhatIf():
            return career.what_if(turn, command)
        case ProfileEdit():
            return _profile_edit(turn, command)
        case PathTo():
            return career.path_to(turn, command)
        case Weigh():
            return steer.weigh(turn, command)
        case Why() | About():
            return _explain(turn, command)
        case Introduce():
            return asking.introduce(turn, command)
        case Mark():
            return _mark(turn, command)
        case Rate():
            return ratings.rate(turn, command)
        case Talks():
            return talks.talks(turn, command)
        case Identify():
            return membership.identify(turn, command)
        case Link():
            return membership.link(turn, command)
        case Switch():
            return membership.switch(turn, command)
        case Mute():
            return privacy.mute(turn, command)
        case Disown():
            return records.disown(turn, command)
        case Merge():
            return records.merge(turn, command)
        case Ban():
            return moderation.ban(turn, command)
        case Broadcast():
            return broadcast.request(turn, command)
        case Decide():
            return _decide(turn, command)
        case Answer():
            return _answer(turn, command, question)
        case Plain():
            stamps.check(turn, command)
            return _plain(turn, command)
        case _:
            assert_never(command)


def finished(turn: Turn, outcome: Reply | Changed) -> Reply:
    """A change is shown with the list that it moves, and a rating with any weights that it points to."""
    return ratings.with_offer(turn, outcome if isinstance(outcome, Reply) else _with_its_list(turn, outcome))


def _with_its_list(turn: Turn, outcome: Changed) -> Reply:
    shown = turn.conversation.shown
    view = shown.view if shown else "people" if turn.community else "roles"
    if outcome.half == "career" or (outcome.half is None and view not in ("people", "talks")):
        reply = career.refreshed(turn, outcome.lead)
    elif turn.community is None:
        reply = say(outcome.lead, buttons=[turn.button("Undo", Plain("undo"))])
    elif outcome.half is None and view == "talks":
        reply = prefaced(talks.talks(turn, _talks_listing(turn)), outcome.lead)
    else:
        reply = meet.refreshed(turn, outcome.lead)
    return replace(extended(reply, *map(note, outcome.notes)), buttons=reply.buttons + outcome.buttons)


def _meet(turn: Turn, command: Meet) -> Reply:
    if command.affiliation and not command.unknown and (reply := career.contacts_at(turn, command)):
        return reply
    ranking = meet.ranking_for(turn, command, page_size(command.count))
    if meet.knows_nothing(ranking) and turn.index.listed() and turn.first_time("questions"):
        return newcomer.start(turn)
    return meet.first_page(turn, command, ranking)


def _profile_edit(turn: Turn, command: ProfileEdit) -> Reply | Changed:
    """The parser cannot tell "I know ruby tanaka" from a skill, but the community can."""
    typed = command.add[0] if len(command.add) == 1 and not command.remove else ""
    if " " in typed and "know" in turn.said.lower() and references.people_named(turn, typed).exact:
        return marks.mark(turn, Mark(target=typed))
    return career.profile_edit(turn, command)


def _mark(turn: Turn, command: Mark) -> Reply | Changed:
    """To block is to be rid of whoever is asking, before it is to look for a namesake."""
    if (
        command.intent == "block"
        and not command.remove
        and (asker := answering.asker_named(turn, command.target))
    ):
        return run(turn, answering.blocking(asker))
    return marks.mark(turn, command)


def _explain(turn: Turn, command: Why | About) -> Reply:
    subject = references.find(turn, command, references.pointed(command))
    shown = turn.conversation.shown
    if subject.kind == "talk":
        return about.talk_card(turn, subject.key)
    person = turn.person(subject.key) if subject.kind == "person" else None
    if isinstance(command, About):
        return about.person_card(turn, person) if person else career.about(turn, subject)
    if person is None or (shown and shown.view == "similar" and command.view is None):
        return career.why(turn, subject)
    return explain.why(turn, command, person)


def _decide(turn: Turn, command: Decide) -> Reply:
    match command.intent:
        case "approve" | "reject":
            return moderation.decide(turn, command)
        case "accept" | "decline":
            return answering.decide(turn, command)
        case "withdraw":
            return asking.withdraw(turn, command)
        case "met" | "not_met":
            return answering.record_meeting(turn, command)
    return broadcast.decide(turn, command)


def _talks_listing(turn: Turn) -> Talks:
    listing = turn.listing
    return listing if isinstance(listing, Talks) else Talks()


def _more(turn: Turn) -> Reply:
    shown = turn.conversation.shown
    if shown is None:
        return say("There is no list to continue yet.", buttons=basics.starters(turn))
    if shown.view == "talks":
        return talks.talks(turn, _talks_listing(turn), shown.subjects)
    return meet.more(turn) if shown.view == "people" else career.more(turn)


def _answer(turn: Turn, command: Answer, question: Question | None) -> Reply | Changed:
    agreed = command.intent == "yes"
    if command.question is not None and (question is None or question.token != command.question):
        return say("That question has expired, so I changed nothing. Ask again if you still want it.")
    if question is None:
        if notice := answering.put_again(turn):
            return notice
        return basics.nothing_asked(turn, agreed=agreed)
    if question.kind.startswith("import"):
        return uploads.answer(turn, question, agreed)
    if question.kind in newcomer.QUESTIONS and not agreed:
        return newcomer.answer(turn, question.kind, ())
    if question.kind == "introduction":
        return _decide(turn, Decide("accept" if agreed else "decline", key=question.about))
    if question.kind == "met":
        return _decide(turn, Decide("met" if agreed else "not_met", key=question.about))
    if question.kind == ratings.OFFER and agreed:
        return run(turn, ratings.accepted(turn, question.action))
    if not agreed:
        return say("All right, I changed nothing.", buttons=basics.starters(turn))
    match question.kind:
        case "delete" if turn.said.lower().strip(" .!") not in _NODS:
            return privacy.delete(turn)
        case "share":
            return privacy.share(turn)
        case "unlink" if turn.member:
            return membership.unlink(turn, turn.member)
        case "choice" if len(turn.recent.buttons) == 1 and (
            only := turn.command_of(turn.recent.buttons[0][1])
        ):
            return run(turn, only)
    turn.recent = replace(turn.recent, question=question)
    return say(
        _ASK_AGAIN.get(question.kind, "Go ahead, tell me."),
        buttons=turn.recent.offered,
    )


def _plain(turn: Turn, command: Plain) -> Reply | Changed:
    return {
        "profile_show": career.profile_show,
        "weights_show": steer.weights,
        "saved_show": marks.saved,
        "more": _more,
        "undo": steer.undo,
        "reset": steer.reset,
        "keep": career.keep,
        "drop": career.drop,
        "share": privacy.ask_to_share,
        "help": basics.help_,
        "greet": basics.greet,
        "thanks": basics.thanks,
        "unmute": privacy.unmute,
        "hide_me": privacy.hide,
        "show_me": privacy.show,
        "export_me": privacy.export_me,
        "delete_me": privacy.ask_to_delete,
        "unlink": membership.ask_to_unlink,
        "claims": moderation.claims,
        "audit": moderation.log,
        "stats": broadcast.stats,
        "none": basics.not_understood,
    }[command.intent](turn)
