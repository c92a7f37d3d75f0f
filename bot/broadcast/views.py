"""What an organizer reads: the preview, a broadcast's status and report, and the community's totals."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from datetime import datetime, timedelta
from math import ceil
from zoneinfo import ZoneInfo

from bot.broadcast import rounds
from bot.broadcast.audience import REASONS
from bot.broadcast.suggestions import cards, partners_now, public
from bot.conversation import Conversation, Recent
from bot.messages import File, Part, Picture, Reply, Text
from bot.replies import say
from bot.times import spoken
from bot.turn import Services, Turn
from bot.wording import counted, listed
from charts.specs import Exposure
from core.rank.people.ranking import rank
from core.rank.people.room import card_query
from core.records import Account, Address, Community
from core.store import broadcasts, introductions
from core.store.broadcasts import Round, Stage, Summary, Terms
from core.store.db import Transaction
from core.store.outbox import State

NAMES_SHOWN = 5  # for each reason; a file holds a longer list
ACTIVE_WITHIN = timedelta(days=7)
ONE_EMPLOYER = 'If they work for one employer, ask again with "including colleagues" (--colleagues).'
FATES = {
    State.SENT: "delivered",
    State.WAITING: "waiting",
    State.UNCONFIRMED: "probably delivered (the platform did not answer)",
    State.UNDELIVERABLE: "undeliverable (blocked the bot or left)",
    State.DROPPED: "withheld (they, or everyone on their list, opted out)",
    State.EXPIRED: "dropped as too late",
    State.FAILED: "refused by the platform",
    State.CANCELLED: "cancelled",
}
_NAMED_FATES = (State.UNCONFIRMED, State.UNDELIVERABLE, State.EXPIRED, State.FAILED)


def host_turn(services: Services, store: Transaction, now: datetime, community: Community) -> Turn:
    """The host sees what a member without a card does."""
    host = Account(0, Address("terminal", "", ""), "the host")
    return Turn(services, store, now, host, Conversation(), Recent(), community=community)


def _preview(turn: Turn, plan: Round) -> Reply:
    summary, inboxes = plan.summary, rounds.recipients(turn.store, plan)
    if not inboxes:
        advice = (
            "People are linked when Slack gives the email that is on the attendee list, or by an invitation "
            "code (kith invite --all). For badges or a mail merge: kith broadcast plan --everyone --csv FILE"
        )
        return say(
            f"Broadcast {plan.key} would pair nobody, so there is nothing to send.",
            *unplaced(turn, summary),
            Text(advice, "note") if "no_account" in summary.unplaced else None,
            Text(ONE_EMPLOYER, "note")
            if "too_few" in summary.unplaced and not plan.terms.colleagues
            else None,
        )
    platforms = Counter(inbox.platform for inbox in inboxes)
    where = listed([f"{count:,} on {platform.title()}" for platform, count in platforms.most_common()])
    minutes = ceil(rounds.duration(inboxes, turn.services.settings) / timedelta(minutes=1))
    length = f"about {minutes} minutes" if minutes > 1 else "under a minute"
    start = spoken(plan.send_at, turn.here.timezone) if plan.send_at else "as soon as you confirm"
    return say(
        Text(f"Preview of broadcast {plan.key}", "heading"),
        f"{headline(plan.terms, summary)}\nWhen: {start}.\nDelivery takes {length}: {where}.",
        *unplaced(turn, summary),
        *samples(turn, plan, 2),
        exposure(plan.terms, summary),
    )


def headline(terms: Terms, summary: Summary) -> str:
    people = counted(sum(summary.planned[1:]), "person", "people")
    pairs = counted(sum(load * count for load, count in enumerate(summary.planned)) // 2, "mutual pair")
    each = counted(terms.count, "suggestion")
    colleagues = " Colleagues may be paired." * terms.colleagues
    if terms.groups:
        (smaller,) = (group for group in terms.groups if group != summary.larger)
        share = f"{each} for each in {summary.larger}, shared evenly by {smaller} (at most {terms.cap} each)"
        return f"{people} in {pairs}: {share}.{colleagues}"
    odd = " One gets an extra, as the numbers are odd." * (len(summary.planned) > terms.count + 1)
    return (
        f"{people} in {pairs}: {'up to ' * any(summary.planned[: terms.count])}{each} each.{odd}{colleagues}"
    )


def unplaced(turn: Turn, summary: Summary) -> list[Part]:
    """Hidden people are counted, never named."""
    labelled = {
        f"{'Short list or none' if reason in ('too_few', 'full') else 'Left out'}, {text}": keys
        for reason, text in REASONS.items()
        if (keys := summary.unplaced.get(reason))
    }
    hidden = [Text(f"Left out, not listed by their own choice or a ban: {summary.hidden:,}.")] * bool(
        summary.hidden
    )
    return [*hidden, *_named(turn, labelled, "not-placed.txt")]


def _named(turn: Turn, labelled: Mapping[str, Sequence[int]], file_name: str) -> list[Part]:
    people = {label: [p for key in keys if (p := turn.person(key))] for label, keys in labelled.items()}
    lines = [
        f"{label} ({len(some):,}): {listed([person.name for person in some], NAMES_SHOWN)}."
        for label, some in people.items()
        if some
    ]
    parts: list[Part] = [Text("\n".join(lines))] if lines else []
    if any(len(some) > NAMES_SHOWN for some in people.values()):
        sections = (
            "\n  ".join([f"{label}:", *(f"{person.name} ({person.id})" for person in some)])
            for label, some in people.items()
        )
        parts.append(File(file_name, ("\n\n".join(sections) + "\n").encode()))
    return parts


def samples(turn: Turn, plan: Round, count: int) -> Iterator[Part]:
    """Others' messages, with reasons from cards and published work alone."""
    for key in plan.summary.samples:
        person, others = turn.person(key), partners_now(turn, plan, key)
        if count and person and others:
            count -= 1
            ranking = rank(turn.index, public(card_query(turn.index, person, turn.unseen())))
            yield Text(f"Sample: the message to {person.name}", "heading")
            yield from cards(turn, ranking, others)


def exposure(terms: Terms, summary: Summary) -> Picture:
    missing, everyone = summary.planned[0], sum(summary.planned)
    reach = f"{everyone - missing:,} of {everyone:,}" if missing else f"all {everyone:,}"
    plain = "Everyone's own top picks" if terms.groups else f"Everyone's own top {terms.count}"
    title = f"This plan puts {reach} in a list, and nobody in more than {len(summary.planned) - 1}"
    chart = Exposure(title, (plain, "This plan"), tuple(summary.plain), tuple(summary.planned))
    instead = f"{summary.plain[0]:,} in no list, and someone in {len(summary.plain) - 1}"
    return Picture(chart, f"{title}. {plain} would put {instead}.")


def status(turn: Turn, plan: Round) -> Reply:
    """A draft is shown whole, so that it is never confirmed unseen."""
    if plan.stage is Stage.PREVIEWED:
        return _preview(turn, plan)
    counts = rounds.outcome(turn.store, plan, turn.now)
    messages = counted(counts.total(), "message")
    start = spoken(plan.send_at, turn.here.timezone) if plan.send_at else ""
    if plan.stage is Stage.SCHEDULED and plan.send_at and plan.send_at > turn.now:
        return say(f"Broadcast {plan.key} is scheduled for {start}: {messages}.")
    going = "is going out" if counts[State.WAITING] else "has gone out"
    lead = {
        Stage.PLANNING: "is being planned; the preview follows",
        Stage.SCHEDULED: f"{going}: {messages} from {start}",
        Stage.DONE: f"has gone out: {messages} from {start}",
        Stage.CANCELLED: "is cancelled",
        Stage.FAILED: "could not be planned, and nothing was sent. The host's log has the cause",
    }[plan.stage]
    missed = defaultdict(list)
    for person, state in broadcasts.missed(turn.store, plan):
        if (ended := rounds.fate(plan, state, turn.now)) in _NAMED_FATES:
            missed[ended.title()].append(person)
    return say(
        f"Broadcast {plan.key} {lead}.",
        "\n".join(f"{counts[state]:,} {words}" for state, words in FATES.items() if counts[state]),
        *_named(turn, missed, "not-delivered.txt"),
    )


def record(turn: Turn, plan: Round) -> dict[str, object]:
    """For scripts."""
    counts = rounds.outcome(turn.store, plan, turn.now)
    return {
        "broadcast": plan.key,
        "stage": plan.stage,
        **asdict(plan.terms),
        "send_at": plan.send_at and plan.send_at.astimezone(ZoneInfo(turn.here.timezone)).isoformat(),
        "people": sum(plan.summary.planned[1:]),
        "not_placed": {
            reason: [person.id for key in keys if (person := turn.person(key))]
            for reason, keys in plan.summary.unplaced.items()
        },
        "messages": {state.value: counts[state] for state in FATES},
    }


def totals(turn: Turn) -> dict[str, int]:
    community = turn.here.key
    usage = broadcasts.usage(turn.store, community, turn.now - ACTIVE_WITHIN)
    asked = introductions.totals(turn.store, community)
    arrived = [
        counts[State.SENT] + counts[State.UNCONFIRMED]
        for plan in broadcasts.of_community(turn.store, community)
        for counts in [rounds.outcome(turn.store, plan, turn.now)]
    ]
    return {
        "attendees": int(turn.index.attending.sum()),
        "linked": usage.linked,
        "users": usage.wrote,
        "active_users": usage.active,
        "broadcasts": sum(map(bool, arrived)),
        "messages": sum(arrived),
        "introductions_requested": asked.requested,
        "introductions_accepted": asked.accepted,
        "meetings": asked.met,
    }


def stats(turn: Turn) -> Reply:
    lines = (
        "Attendees: {attendees:,}, of whom {linked:,} linked to a chat account\n"
        "Users: {users:,}, of whom {active_users:,} active in the last {days} days\n"
        "Broadcasts: {broadcasts:,}, messages delivered: {messages:,}\n"
        "Introductions: {introductions_requested:,} requested, {introductions_accepted:,} accepted\n"
        "Meetings confirmed: {meetings:,}"
    )
    heading = Text(f"Totals for {turn.here.title}", "heading")
    return say(heading, lines.format(days=ACTIVE_WITHIN.days, **totals(turn)))
