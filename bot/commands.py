"""What a user can ask for: one type an intent, with its slots as they were typed."""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Literal, get_args

from core.query import Subject

WhyView = Literal["path", "mutual", "words", "papers", "opener"]
VARIETY, SMALL_COMPANIES = "variety", "small companies"  # weights that start at 0


@dataclass(frozen=True, slots=True)
class Meet:
    intent: ClassVar = "meet"
    topic: str | None = None
    affiliation: str | None = None
    count: int | None = None
    unknown: bool = False


@dataclass(frozen=True, slots=True)
class Jobs:
    intent: ClassVar = "jobs"
    kind: Literal["roles", "companies"] | None = None
    count: int | None = None


@dataclass(frozen=True, slots=True)
class Similar:
    intent: ClassVar = "similar"
    count: int | None = None


@dataclass(frozen=True, slots=True)
class Change:
    """`target` is a signal, VARIETY or SMALL_COMPANIES, or else a profile item, paper or person as typed."""

    target: str
    change: Literal["up", "down", "set", "off", "only", "invert"]
    value: int | None = None
    amount: Literal["small", "large"] | None = None
    subject: Subject | None = None


@dataclass(frozen=True, slots=True)
class Weigh:
    intent: ClassVar = "weigh"
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True, slots=True)
class WhatIf:
    intent: ClassVar = "what_if"
    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ProfileEdit:
    intent: ClassVar = "profile_edit"
    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class PathTo:
    intent: ClassVar = "path_to"
    goal: str | None = None


@dataclass(frozen=True, slots=True)
class Pointing:
    """A command about one thing: by its name, its place in the last list or, from a button, its key.

    With none of the three it means whatever was last spoken of. A rank of -1 is "the last one".
    """

    target: str | None = None
    rank: int | None = None
    subject: Subject | None = None


@dataclass(frozen=True, slots=True)
class Why(Pointing):
    intent: ClassVar = "why"
    view: WhyView | None = None


@dataclass(frozen=True, slots=True)
class About(Pointing):
    intent: ClassVar = "about"


@dataclass(frozen=True, slots=True)
class Introduce(Pointing):
    intent: ClassVar = "introduce"
    note: str | None = None


@dataclass(frozen=True, slots=True)
class Mark(Pointing):
    intent: Literal["know", "follow", "block", "bookmark"] = "know"
    remove: bool = False


@dataclass(frozen=True, slots=True)
class Rate(Pointing):
    intent: ClassVar = "rate"
    stars: int | None = None
    tuning: bool = False  # Kith picks whom to rate, and goes on to the next


@dataclass(frozen=True, slots=True)
class Disown(Pointing):
    """ "That paper is not mine"; the target is words of its title."""

    intent: ClassVar = "disown"


@dataclass(frozen=True, slots=True)
class Talks:
    intent: ClassVar = "talks"
    topic: str | None = None
    day: str | None = None  # "now", "today", "tomorrow" or a weekday


@dataclass(frozen=True, slots=True)
class Identify:
    intent: ClassVar = "identify"
    name: str | None = None
    subject: Subject | None = None


@dataclass(frozen=True, slots=True)
class Link:
    """An invitation or community code, typed or from a deep link."""

    intent: ClassVar = "link"
    code: str


@dataclass(frozen=True, slots=True)
class Switch:
    """Without a name it lists the user's communities."""

    intent: ClassVar = "switch"
    community: str | None = None


@dataclass(frozen=True, slots=True)
class Mute:
    intent: ClassVar = "mute"
    until: str | None = None


@dataclass(frozen=True, slots=True)
class Broadcast:
    """`groups` pairs across two groups: "pair mentors with students"."""

    intent: ClassVar = "broadcast"
    count: int | None = None
    when: str | None = None
    groups: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Ban:
    intent: ClassVar = "ban"
    target: str | None = None
    remove: bool = False
    key: int | None = None


@dataclass(frozen=True, slots=True)
class Merge:
    """Two records, by id or name, are one person; `split` takes a merge back and needs only one target."""

    intent: Literal["merge", "split"]
    targets: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Decide:
    """An answer to something that waits: a claim, an introduction, a broadcast. A button gives its key."""

    intent: Literal[
        "approve",
        "reject",
        "accept",
        "decline",
        "withdraw",
        "met",
        "not_met",
        "broadcast_test",
        "broadcast_confirm",
        "broadcast_cancel",
        "broadcast_status",
    ]
    target: str | None = None
    key: int | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    """A button names its question, so that an old one cannot answer a newer question."""

    intent: Literal["yes", "no"]
    question: str | None = None


@dataclass(frozen=True, slots=True)
class Plain:
    """An intent with no slots."""

    intent: Literal[
        "profile_show",
        "weights_show",
        "saved_show",
        "more",
        "undo",
        "reset",
        "keep",
        "drop",
        "share",
        "help",
        "greet",
        "thanks",
        "unmute",
        "hide_me",
        "show_me",
        "export_me",
        "delete_me",
        "unlink",
        "claims",
        "audit",
        "stats",
        "none",
    ]
    stamp: int | None = None  # on a button: of the list, change or what-if that it was offered for


Command = (
    Meet
    | Jobs
    | Similar
    | Weigh
    | WhatIf
    | ProfileEdit
    | PathTo
    | Why
    | About
    | Introduce
    | Mark
    | Rate
    | Disown
    | Talks
    | Identify
    | Link
    | Switch
    | Mute
    | Broadcast
    | Ban
    | Merge
    | Decide
    | Answer
    | Plain
)


def _intents(kind: Any) -> tuple[str, ...]:
    return get_args(kind.__annotations__["intent"]) or (kind.intent,)


COMMAND_TYPES: dict[str, type[Command]] = {
    name: kind for kind in get_args(Command) for name in _intents(kind)
}


def slots(command: Command) -> dict[str, Any]:
    """The slots that were given, as plain data."""

    def given(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return {
            k: v
            for k, v in pairs
            if k not in ("intent", "stamp") and v is not None and v is not False and v != ()
        }

    return asdict(command, dict_factory=given)
