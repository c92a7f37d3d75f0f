"""What the sender of a file can settle about how it is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from core.readers.limits import MAX_BYTES


@dataclass(frozen=True, slots=True)
class Options:
    columns: Mapping[str, str] = field(default_factory=dict)  # a field's header; "" leaves the field unread
    all_accepted: bool = False  # an author list without decisions holds accepted submissions only
    max_bytes: int = MAX_BYTES
    accepted: frozenset[str] = frozenset()  # the submissions that another file says were accepted
