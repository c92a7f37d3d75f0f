"""Job titles to O*NET codes, with the test's titles taken out of O*NET first: python -m benchmarks.titles"""

import csv
from dataclasses import replace
from time import process_time

from rapidfuzz import fuzz, process, utils

from benchmarks.support import DATA
from core.onet.read import Release, read
from core.onet.reference import Onet

CAREER = DATA / "career"


def without(release: Release, titles: set[str]) -> Release:
    def kept(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in names if name.casefold() not in titles)

    listings = [
        replace(each, aliases=kept(each.aliases), reported=kept(each.reported)) for each in release.listings
    ]
    return replace(release, listings=tuple(listings))


def main() -> None:
    with (CAREER / "titles_reported_onet.csv").open(encoding="utf-8", newline="") as file:
        cases = [(row["text"], row["code"]) for row in csv.DictReader(file)]
    release = without(read(CAREER / "onet"), {text.casefold() for text, _ in cases})
    started = process_time()
    packed = Onet.build(release).to_bytes()
    built = process_time()
    onet = Onet.from_bytes(packed)
    loaded = process_time()
    found = [[onet.occupations[match.place].code for match in onet.matches(text, 5)] for text, _ in cases]
    matched = process_time()
    right = [codes[:1] == [code] for codes, (_, code) in zip(found, cases, strict=True)]
    near = [code in codes for codes, (_, code) in zip(found, cases, strict=True)]
    print(f"{len(cases)} titles: accuracy@1 {share(right)}, accuracy@5 {share(near)}")
    print(f"  the half that chose the settings {share(right[::2])}, the other half {share(right[1::2])}")
    print(f"  {(matched - loaded) * 1000 / len(cases):.2f} ms a title")
    print(f"  building {built - started:.1f} s, loading {loaded - built:.2f} s, {len(packed) / 1e6:.1f} MB")

    aliases = [(name, each.code) for each in release.listings for name in (each.title, *each.aliases)]
    names = [utils.default_process(name) for name, _ in aliases]
    started = process_time()
    nearest = [process.extractOne(utils.default_process(text), names, scorer=fuzz.ratio) for text, _ in cases]
    right = [aliases[match[2]][1] == code for match, (_, code) in zip(nearest, cases, strict=True)]
    each = (process_time() - started) * 1000 / len(cases)
    print(f"rapidfuzz's nearest alias: accuracy@1 {share(right)}, {each:.2f} ms a title")


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.3f}"


if __name__ == "__main__":
    main()
