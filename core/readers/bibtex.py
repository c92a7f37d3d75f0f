"""BibTeX, as Google Scholar, DBLP, Zotero and the ACL Anthology write it."""

import logging
import re
from collections import Counter

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import (
    InvalidNameError,
    parse_single_name_into_parts,
    split_multiple_persons_names,
)
from bibtexparser.model import DuplicateBlockKeyBlock, DuplicateFieldKeyBlock, Entry
from pylatexenc.latex2text import LatexNodes2Text

from core.errors import KithError
from core.readers import limits, values
from core.readers.batch import Batch, local_id
from core.readers.papers import TITLE
from core.records import Author, Paper

_LATEX = LatexNodes2Text(math_mode="text")
_PLAIN_BRACES = str.maketrans("", "", "{}")
# Their warnings quote the file, and logs hold no user's text.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)


def read(text: str) -> Batch:
    library = parse_string(text)
    entries = list(library.entries)
    problems = []
    for failed in library.failed_blocks:
        if isinstance(failed, DuplicateBlockKeyBlock | DuplicateFieldKeyBlock):
            entries += [block for block in [failed.ignore_error_block] if isinstance(block, Entry)]
        elif text.rstrip().endswith((failed.raw or "").rstrip()):
            raise KithError(f"The last entry (line {(failed.start_line or 0) + 1}) is cut short or broken.")
        else:
            problems.append(
                f"Skipped the entry at line {(failed.start_line or 0) + 1}: it is not valid BibTeX."
            )
    papers = []
    left_out: Counter[str] = Counter()
    for entry in sorted(entries, key=lambda entry: entry.start_line or 0):
        fields = {field.key.lower(): _unwrapped(str(field.value)) for field in entry.fields}
        if entry.entry_type.lower() == "proceedings":
            left_out["volumes of proceedings"] += 1
        elif not (title := _decoded(fields.get("title", ""), TITLE)):
            left_out["without a title"] += 1
        else:
            listed = _authors(fields.get("author", ""))
            limits.check(len(listed), limits.MAX_AUTHORS, "authors on one paper")
            papers.append(
                Paper(
                    local_id(),
                    title,
                    _decoded(fields.get("abstract", ""), values.PROSE),
                    values.year(fields.get("year") or fields.get("date")),
                    _decoded(
                        fields.get("booktitle") or fields.get("journal") or fields.get("journaltitle", "")
                    ),
                    tuple(Author("", name) for each in listed if (name := _name(each))),
                )
            )
    if not papers:
        raise KithError("The BibTeX file holds no entry with a title.")
    return Batch("bibtex", papers=tuple(papers), problems=tuple(problems), left_out=tuple(left_out.items()))


def _unwrapped(value: str) -> str:
    """An entry with a repeated key comes back with its braces or quotes still on."""
    if value[:1] + value[-1:] not in ("{}", '""'):
        return value
    depth = 0
    for letter in value[1:-1]:
        depth += (letter == "{") - (letter == "}")
        if depth < 0:
            return value
    return value[1:-1]


def _decoded(latex: str, limit: int = values.LINE) -> str:
    latex = values.text(latex, 2 * limit)
    if not re.search(r"[\\$~]|--", latex):
        return values.text(latex.translate(_PLAIN_BRACES), limit)
    try:  # a bare % would start a comment, and a bare & be dropped
        return values.text(_LATEX.latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", latex)), limit)
    except (RecursionError, IndexError, KeyError, AttributeError, TypeError, ValueError):
        return values.text(latex.translate(_PLAIN_BRACES), limit)  # a macro without its arguments


def _authors(field: str) -> list[str]:
    """Lists typed by hand end in "et al.", and part whole names with commas or semicolons."""
    listed = []
    for each in split_multiple_persons_names(re.sub(r",? et\.? al\.?$", "", " ".join(field.split()))):
        parts = [part.strip() for part in re.split(r"[,;]", each.rstrip(","))]
        if ";" in each and not re.search(r"[{\\&]", each):
            listed += each.split(";")
        elif len(parts) > 2 and all(" " in part and part.count("{") == part.count("}") for part in parts):
            listed += parts
        else:
            listed.append(each)
    return listed


def _name(spelled: str) -> str:
    if spelled.lower().rstrip(".") in ("others", "et al"):
        return ""
    try:
        parts = parse_single_name_into_parts(spelled)
    except InvalidNameError:
        return _decoded(spelled)
    name = _decoded(" ".join(parts.first + parts.von + parts.last + parts.jr))
    return re.sub(r" \d{4}$", "", name)  # DBLP numbers its namesakes
