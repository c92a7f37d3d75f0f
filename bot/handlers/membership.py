"""Saying and proving who you are, and moving between communities."""

from bot import admission, references
from bot.commands import Identify, Link, Meet, Plain, ProfileEdit, Switch
from bot.handlers import meet
from bot.messages import Reply
from bot.replies import Unclear, extended, note, prefaced, say
from bot.turn import NO_COMMUNITY, PAGE, Turn
from bot.wording import clipped, listed, quoted
from core.codes import find_code
from core.errors import KithError
from core.query import Subject
from core.records import Community, Letter, Member, Person
from core.store import accounts, audit, communities, members, outbox
from core.text import name_words


def identify(turn: Turn, command: Identify) -> Reply:
    member = turn.member
    if member is None:
        raise KithError(NO_COMMUNITY)
    if turn.mine and admission.is_proved(turn.store, member):
        return say(f'You are verified as {turn.mine.person.name}. If that is wrong, say "unlink".')
    person = _claimed(turn, command)
    claim = members.claim_of(turn.store, member)
    if claim is None or claim.person != person.key:
        claim = members.file_claim(turn.store, member, person.key)
        for organizer in organizers(turn):
            outbox.post(turn.store, Letter("claim", organizer, claim.key), turn.now)
    _become(turn)
    lead = f"I'll rank from {person.name}'s published work, and have asked an organizer to confirm it is you."
    limits = "Until then you appear under your own name. An invitation code confirms it at once."
    return extended(_with_list(turn, lead), note(limits))


def _claimed(turn: Turn, command: Identify) -> Person:
    keys, exact = (
        ([command.subject.key], True)
        if command.subject
        else references.people_named(turn, command.name or "")
    )
    keys = [key for key in keys if not (turn.mine and key == turn.mine.person.key)]
    typed = command.name or ""
    if exact and len(keys) == 1 and (person := turn.person(keys[0])):
        if command.subject or len(name_words(typed)) >= min(2, len(name_words(person.name))):
            return person
        exact = False  # one word of a stranger's name is no reason to trouble an organizer
    if command.subject:
        raise KithError(references.GONE)
    if keys:
        options = [Subject("person", key) for key in keys]
        raise references.which(turn, typed, options, lambda subject: Identify(subject=subject), exact=exact)
    if not typed:
        raise KithError('Tell me your full name, as in "I am Jane Doe".')
    buttons = [turn.button("Who should I meet?", Meet())]
    if typed.islower():
        buttons.append(turn.button(f"{clipped(typed, 24)} is my job", ProfileEdit(add=(typed,))))
    raise Unclear(say(f"I can't find {quoted(typed)} here, but I can still suggest people.", buttons=buttons))


def organizers(turn: Turn) -> list[int]:
    keys = {member.account for member in members.organizers(turn.store, turn.here.key)}
    for label in turn.services.settings.organizers:
        for account in accounts.labelled(turn.store, label):
            if any(
                member.community == turn.here.key for member in members.of_account(turn.store, account.key)
            ):
                keys.add(account.key)
    return sorted(keys)


def link(turn: Turn, command: Link) -> Reply:
    code = find_code(command.code) or ""
    invited = members.invited(turn.store, code)
    community = next(
        (
            c
            for c in communities.every(turn.store)
            if c.join_code == code or (invited and c.key == invited[0])
        ),
        None,
    )
    if community is None:
        raise KithError("That code is not valid, or has been used. Ask your organizer for a new one.")
    member = admission.join(turn.store, turn.account, community)
    if member.banned:
        raise KithError(f"An organizer has closed {community.title} to you.")
    if invited:
        if member.person != invited[1] and admission.is_proved(turn.store, member):
            raise KithError(
                'You are verified as someone else there. Say "unlink" first; the code stays unused.'
            )
        admission.link(turn.store, member, invited[1])
        members.spend_invitation(turn.store, invited[1])
        audit.record(
            turn.store, community.key, turn.now, turn.account.key, "used an invitation", person=invited[1]
        )
    _enter(turn, community)
    if invited and turn.mine:
        return _with_list(turn, f"Welcome to {community.title}, {turn.mine.person.name}. You are verified.")
    return say(f"Welcome to {community.title}.", buttons=[turn.button("Who should I meet?", Meet())])


def switch(turn: Turn, command: Switch) -> Reply:
    mine = {
        member.community for member in members.of_account(turn.store, turn.account.key) if not member.banned
    }
    places = [community for community in communities.every(turn.store) if community.key in mine]
    if not places:
        raise KithError(NO_COMMUNITY)
    wanted = set(name_words(command.community or ""))
    fitting = [community for community in places if wanted and wanted <= set(name_words(community.name))]
    fitting = [community for community in fitting if community.name == command.community] or fitting
    if len(fitting) == 1:
        _enter(turn, fitting[0])
        return say(f"You are now in {fitting[0].name}.", buttons=[turn.button("Who should I meet?", Meet())])
    others = [community for community in places if community.key != turn.account.community]
    return say(
        f"You are in no community called {quoted(command.community)}."
        if command.community and not fitting
        else None,
        f"You are in {turn.here.name}"
        + (f", and can switch to {listed([c.name for c in others], last='or')}." if others else "."),
        buttons=[turn.button(clipped(community.name, 40), Switch(community.name)) for community in others],
    )


def ask_to_unlink(turn: Turn) -> Reply:
    if turn.mine is None:
        if turn.member and turn.claimed:
            members.drop_claim(turn.store, turn.member)
            _become(turn)
            return say("I have withdrawn your claim.")
        return say("This account is not linked to anyone.")
    question = f"Unlink this account from {turn.mine.person.name}? Linking again takes a code or an approval."
    return say(question, buttons=turn.ask("unlink", "Unlink", "Stay linked"))


def unlink(turn: Turn, member: Member) -> Reply:
    admission.unlink(turn.store, member)
    audit.record(turn.store, member.community, turn.now, turn.account.key, "unlinked", person=member.person)
    _become(turn)
    return say("Unlinked. You are a guest here now.", buttons=[turn.button("Help", Plain("help"))])


def _enter(turn: Turn, community: Community) -> None:
    accounts.change(turn.store, turn.account.key, community=community.key)
    _become(turn)


def _become(turn: Turn) -> None:
    admission.start_afresh(turn.store, turn.account.key)
    turn.restart()


def _with_list(turn: Turn, lead: str) -> Reply:
    ranking = meet.ranking_for(turn, Meet(), PAGE)
    if meet.knows_nothing(ranking):
        return say(lead, buttons=[turn.button("Who should I meet?", Meet())])
    return prefaced(meet.first_page(turn, Meet(), ranking), lead)
