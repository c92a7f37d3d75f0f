"""Careers, after LinkedVis: similar people, and the roles and companies they point to."""

from core.rank.careers.outlook import recommend
from core.rank.careers.sources import Sources

__all__ = ["Sources", "recommend"]
