"""Answers to what is no request: a worry, a question about privacy, or something Kith cannot know."""

from bot.commands import Command, Jobs, Meet, Mute, Plain
from bot.handlers import about, marks, privacy
from bot.handlers.career.lists import NO_VACANCIES, has_others
from bot.handlers.introductions import sides
from bot.language.remarks import remark_in
from bot.messages import Reply
from bot.references import name_of
from bot.replies import say
from bot.turn import Turn

_ROLES: dict[str, Command] = {"Roles for me": Jobs("roles")}
_PEOPLE: dict[str, Command] = {"Who should I meet?": Meet()}
_ANSWERS: dict[str, tuple[str, dict[str, Command]]] = {
    "erasure": (privacy.AFTER_ERASURE, {"Export my data": Plain("export_me")}),
    "pay": ("I know nothing about pay. I can tell you which roles fit you, and what they ask for.", _ROLES),
    "vacancies": (NO_VACANCIES, _ROLES),
    "duration": ("I can't tell how long things take. For a role, I can tell what it asks for.", _ROLES),
    "next_skill": (
        'That depends on the goal. Name one, as in "what would I need to become a data scientist".',
        _ROLES,
    ),
    "other_work": (
        'To steer away from it, give a job or skill of yours less weight ("Excel matters less"), or drop a '
        'role from the list ("not interested in 2").',
        {"My profile": Plain("profile_show"), **_ROLES},
    ),
    "out_of_work": (
        "I list no vacancies, but I can show which roles fit you and what would open others. "
        "Tell me what you have done so far, or send your CV.",
        _ROLES,
    ),
    "farewell": ("Goodbye. Write whenever you like.", {}),
}
_AMONG_PEOPLE: dict[str, tuple[str, dict[str, Command]]] = {
    "peace": (
        'I can\'t filter or ration messages. "mute" stops all that I send unasked, and "hide me" takes you '
        "off everyone's lists, so that nobody can ask to meet you.",
        {"Mute": Mute(), "Hide me": Plain("hide_me")},
    ),
    "no_papers": ('You need none. Tell me your topics, as in "I\'m interested in fairness".', _PEOPLE),
    "shy": (
        'You need not walk up to anyone cold. Pick someone from your list: "what do I say to 1" gives you an '
        'opening line, and with "introduce me to 1" I ask them first.',
        _PEOPLE,
    ),
}


def answer(turn: Turn) -> Reply | None:
    remark, focus = remark_in(turn.said), turn.conversation.focus
    if remark == "privacy":
        return privacy.who_sees_what(turn)
    if remark == "sharing":
        return privacy.ask_to_share(turn)
    if remark == "introductions" and turn.community:
        return (
            marks.saved(turn)
            if sides.summary(turn)
            else say("No introduction is waiting, to you or from you.")
        )
    if remark == "talk_details" and focus and focus.kind == "talk" and name_of(turn, focus):
        return about.talk_card(turn, focus.key)
    answers = _ANSWERS | (_AMONG_PEOPLE if has_others(turn) else {})
    if remark not in answers:
        return None
    words, offers = answers[remark]
    return say(words, buttons=[turn.button(*offer) for offer in offers.items()])
