"""The career conversation: roles, companies, similar people, what-ifs and goals."""

from bot.handlers.career.changes import refreshed
from bot.handlers.career.contacts import contacts_at
from bot.handlers.career.explain import about, why
from bot.handlers.career.goals import path_to
from bot.handlers.career.lists import has_others, jobs, more, similar
from bot.handlers.career.names import entities_for, find, find_item, name_of
from bot.handlers.career.profile import correction, drop, keep, profile_edit, profile_show, what_if

__all__ = [
    "about",
    "contacts_at",
    "correction",
    "drop",
    "entities_for",
    "find",
    "find_item",
    "has_others",
    "jobs",
    "keep",
    "more",
    "name_of",
    "path_to",
    "profile_edit",
    "profile_show",
    "refreshed",
    "similar",
    "what_if",
    "why",
]
