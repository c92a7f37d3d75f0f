"""RelExplorer has no offline test. This one predicts who will write a first paper together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, islice

import numpy as np

from core.corpus import PAPER, Corpus, Work, newest_year
from core.evaluate import metrics
from core.evaluate.answers import Pair
from core.evaluate.results import Row, Sample, Table, TooLittleData
from core.index import Index, Listing
from core.query import Filters, Query, Steering, Suggestion
from core.rank.people.relexplorer import RelExplorer
from core.rank.people.room import Room, card_query
from core.records import Person
from core.text import counted

LENGTH = 10  # of a list
HORIZON = 3  # years
LARGEST_TEAM = 20  # the authors of a larger paper need never have met
USUAL_SAMPLE = 5_000
MODELS = ("popularity", "paper", "default")

Links = Mapping[int, set[int]]
Lists = Mapping[int, Sequence[int]]


@dataclass(frozen=True)
class Trial:
    """The rankers get `index` and `papers`, and nothing else."""

    index: Index
    papers: Sequence[Work]
    future: Links
    excluded: Links  # pairs that count neither as hit nor as miss
    method: str

    @cached_property
    def attendees(self) -> list[Person]:
        return self.index.listed()

    @cached_property
    def written(self) -> Counter[int]:
        return Counter(author for paper in self.papers for author in paper.authors)

    @cached_property
    def coauthors(self) -> Links:
        return _coauthors(self.papers, {person.key for person in self.attendees})

    def known(self, person: int) -> set[int]:
        return self.coauthors[person] | self.excluded.get(person, set())

    def top(self, person: int, ranked: Iterable[int]) -> list[int]:
        known = self.known(person)
        return list(islice((other for other in ranked if other not in known), LENGTH))

    def recalls(self, lists: Lists) -> dict[int, float]:
        """Of each asker who has a new co-author."""
        return {p: metrics.recall(lists[p], self.future[p]) for p in lists if p in self.future}

    def measures(self, lists: Lists) -> Row:
        recalls = self.recalls(lists)
        far = [metrics.recall(lists[p], apart) for p in recalls if (apart := self.far(p))]
        shown = Counter(other for ranked in lists.values() for other in ranked)
        pairs = [b in self.coauthors[a] for ranked in lists.values() for a, b in combinations(ranked, 2)]
        return {
            "recall@10": metrics.mean(recalls.values()),
            "hit@10": metrics.mean([value > 0 for value in recalls.values()]),
            "ndcg@10": metrics.mean([metrics.ndcg(lists[p], self.future[p], LENGTH) for p in recalls]),
            "far_recall@10": metrics.mean(far),
            "newcomer_recall@10": metrics.mean([r for p, r in recalls.items() if self.written[p] == 1]),
            "coverage": len(shown) / len(self.attendees),
            "top_person_share": max(shown.values(), default=0) / len(lists),
            "gini": metrics.gini(shown.values(), len(self.attendees)),
            "linked_pairs": metrics.mean(pairs),
        }

    def far(self, person: int) -> set[int]:
        """Their new co-authors with whom they had none in common."""
        own = self.coauthors[person]
        return {other for other in self.future[person] if own.isdisjoint(self.coauthors[other])}


def cut_at(index: Index, works: Iterable[Work], year: int | None) -> Trial:
    """The community as its papers up to a year show it, without the talks, cards and bookmarks of today."""
    papers = [work for work in works if work.kind == PAPER]
    years = [paper.year for paper in papers if paper.year]
    if len(set(years)) < 2:
        raise TooLittleData("It takes papers from two or more years, to predict the later from the earlier.")
    if year is None:
        newest = max(newest_year(years), min(set(years) - {min(years)}))
        year = min(newest - 1, max(newest - HORIZON, int(np.quantile(years, 1 / 3, method="lower"))))
    if not min(years) <= year < max(years):
        raise TooLittleData(f"The papers run from {min(years)} to {max(years)}: no cut at {year} parts them.")
    before = [paper for paper in papers if paper.year and paper.year <= year]
    after = [
        p for p in papers if p.year and year < p.year <= year + HORIZON and len(p.authors) <= LARGEST_TEAM
    ]

    authors = sorted({author for paper in before for author in paper.authors})
    listings = {key: _as_author(index, key) for key in authors}
    attending = np.array([listing.person.attending for listing in listings.values()], bool)
    present = {key for key, listing in listings.items() if listing.person.attending and listing.shown}
    earlier, undated = _coauthors(before, present), _coauthors((p for p in papers if not p.year), present)
    future = {
        person: new
        for person, later in _coauthors(after, present).items()
        if (new := (later & present) - earlier[person] - undated[person])
    }
    last = min(year + HORIZON, max(years))
    span = f"{year + 1} to {last}" if last > year + 1 else str(last)
    if not future:
        raise TooLittleData(f"No two attendees with a paper by {year} first wrote together in {span}.")
    then = Index.build(index.community, Corpus.build(authors, attending, before), {}, listings)
    return Trial(then, before, future, undated, f"Papers up to {year} predict first joint papers of {span}.")


def answered(index: Index, works: Iterable[Work], future: Iterable[Pair], excluded: Iterable[Pair]) -> Trial:
    """Everything that is stored predicts pairs from a file."""
    present = {person.key for person in index.listed()}
    pairs = _links(pair for pair in future if present.issuperset(pair))
    if not pairs:
        raise TooLittleData("The answers hold no pair of attendees.")
    papers = [work for work in works if work.kind == PAPER]
    return Trial(index, papers, pairs, _links(excluded), "The answers are from a file.")


def evaluate(trial: Trial, weights: Sequence[int], sample: Sample) -> list[Table]:
    """`weights` are the settings of variety whose cost is shown."""
    askers = sample.of(trial.attendees, USUAL_SAMPLE)
    tested = [person.key for person in askers if person.key in trial.future]
    if not tested:
        raise TooLittleData("Nobody in the sample has a new co-author. Draw a larger one.")
    lists = dict(_lists(trial, askers, weights))
    recalls = {model: list(trial.recalls(found).values()) for model, found in lists.items()}

    def compared(first: str, second: str) -> Row:
        gains = np.subtract(recalls[second], recalls[first])
        low, high = metrics.interval(gains, sample.seed)
        outcome = metrics.wilcoxon(recalls[first], recalls[second])._asdict()
        names = {"first": first, "second": second, "measure": "recall@10"}
        return {**names, "difference": float(gains.mean()), "low": low, "high": high, **outcome}

    far, newcomers = sum(bool(trial.far(p)) for p in tested), sum(trial.written[p] == 1 for p in tested)
    note = (
        f"{trial.method}{sample.remark(len(askers), len(trial.attendees))} "
        f"{len(tested):,} of {counted(len(askers), 'asker')} gained a co-author, and {far:,} a far one, "
        f"with no co-author in common. Newcomers among them, with one paper: {newcomers:,}."
    )
    rows = [{"model": model, **trial.measures(found)} for model, found in lists.items()]
    pairs = [
        ("popularity", "paper"),
        ("paper", "default"),
        *(("default", m) for m in lists if m not in MODELS),
    ]
    return [
        Table("people", "New co-authors in a list of ten", rows, note),
        Table(
            "people-tests",
            "Paired tests on people",
            [compared(*pair) for pair in pairs],
            "The difference has its 95% bootstrap interval, Wilcoxon's Z and a two-sided p.",
        ),
    ]


def _lists(trial: Trial, askers: Sequence[Person], weights: Sequence[int]) -> Iterator[tuple[str, Lists]]:
    keys = [person.key for person in askers]
    queries: list[Query] = [
        replace(card_query(trial.index, person), count=LENGTH + len(trial.excluded.get(person.key, ())))
        for person in askers
    ]

    def tops(found: Iterable[Sequence[Suggestion]]) -> Lists:
        ranked = ([each.subject.key for each in suggestions] for suggestions in found)
        return {key: trial.top(key, own) for key, own in zip(keys, ranked, strict=True)}

    prolific = sorted((person.key for person in trial.attendees), key=lambda key: -trial.written[key])
    yield "popularity", {key: trial.top(key, prolific) for key in keys}
    yield "paper", tops(RelExplorer(trial.index, trial.papers).suggestions(queries))
    room = Room(trial.index)
    yield "default", tops(room.suggestions(queries))
    yield "unknown", tops(room.suggestions([replace(q, filters=Filters(unknown=True)) for q in queries]))
    for weight in weights:
        steered = [replace(query, steering=Steering(variety=weight)) for query in queries]
        yield f"variety {weight}", tops(room.suggestions(steered))


def _as_author(index: Index, key: int) -> Listing:
    """The affiliation is no signal, but stays for the rule that keeps one lab from filling a list."""
    person = index.person(key) or Person("", "")
    card = Person(person.id, person.name, person.affiliation, attending=person.attending, key=key)
    return Listing(card, shown=key in index.rows and key not in index.hidden)


def _coauthors(papers: Iterable[Work], of: set[int]) -> Links:
    """Everyone counts as their own co-author."""
    found = {person: {person} for person in of}
    for paper in papers:
        for author in of.intersection(paper.authors):
            found[author].update(paper.authors)
    return found


def _links(pairs: Iterable[Pair]) -> Links:
    links = defaultdict(set)
    for first, second in pairs:
        links[first].add(second)
        links[second].add(first)
    return dict(links)
