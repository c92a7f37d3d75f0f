"""LinkedVis's offline experiments: hide a role or company, and see whether it is recommended."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import numpy as np

from core.arrays import Vector
from core.entities.profile import profile_of
from core.entities.resolve import resolve
from core.evaluate import metrics
from core.evaluate.answers import Hidden
from core.evaluate.results import Row, Sample, Table, TooLittleData
from core.index import Index
from core.query import Query, Steering
from core.rank.careers.network import held, target_key
from core.rank.careers.outlook import Outlook, Prospects
from core.rank.careers.sources import Sources
from core.records import Entity, Kind, Person
from core.text import counted, name_words

CUTOFFS = (1, 3, 5, 10, 20)
MODELS = ("popularity", "O", "T", "OS", "TS", "default")
# The paper's two comparisons, then whether TF-IDF helps, then the default against its rivals.
COMPARED = (
    *(("O", "OS"), ("T", "TS"), ("O", "T")),
    *(("popularity", "default"), ("T", "default"), ("TS", "default")),
)
PLURALS = {Kind.ROLE: "roles", Kind.COMPANY: "companies"}
USUAL_SAMPLE = 500  # people; the paper had 47

Profile = tuple[Entity, ...]


class Case(NamedTuple):
    profile: Profile  # what the ranker is told
    wanted: frozenset[int]  # the targets that count as a hit


@dataclass(frozen=True)
class Trial:
    index: Index
    sources: Sources
    kind: Kind
    cases: Mapping[int, Sequence[Case]]  # by person
    method: str


@dataclass(frozen=True)
class Scores:
    """A row for each person, so that a long career counts no more than a short one."""

    hits: Vector  # people × CUTOFFS
    popularity: Vector
    shown: int  # different targets in anyone's list


def without(profile: Profile, kind: Kind, text: str) -> Profile:
    """The profile with every spelling of a role or company taken out, and any skill or school that names it.

    Another job stays, however alike: a Senior Accountant may well have been an Accountant.
    """
    name = resolve(kind, text).name
    spellings = {name, *(e.text for e in profile if e.kind is kind and resolve(kind, e.text).name == name)}
    phrases = [_spaced(spelling) for spelling in spellings]

    def gives_away(entity: Entity) -> bool:
        read = resolve(kind, entity.text).name
        if entity.kind in PLURALS:
            return read == name
        return any(phrase in _spaced(words) for phrase in phrases for words in (entity.text, read))

    return tuple(entity for entity in profile if not gives_away(entity))


def leave_one_out(index: Index, sources: Sources, kind: Kind, sample: Sample) -> Trial:
    """Each of a person's roles or companies in turn. The rankers never count the asker's own row."""

    def cases(person: Person) -> list[Case]:
        profile = profile_of(person)
        found = (Case(without(profile, kind, t), frozenset({key})) for key, t in held(profile, kind).items())
        return [case for case in found if case.profile]

    if not index.careers.has_careers:
        raise TooLittleData("No careers are stored. Import CVs, or an attendee list with job titles.")
    holders = [person for person in index.listed() if held(index.careers.career(person.key), kind)]
    drawn = sample.of(holders, USUAL_SAMPLE)
    tested = {person.key: found for person in drawn if (found := cases(person))}
    if not tested or len(holders) < 2:
        raise TooLittleData(f"It takes two people whose profiles have a {kind} and something else.")
    method = f"Each {kind} is hidden in turn.{sample.remark(len(drawn), len(holders))}"
    if all(len(held(index.careers.career(key), kind)) == 1 for key in tested):
        method += (
            f" Nobody has a second {kind}, so this only guesses the present one, and tests no career move."
        )
    return Trial(index, sources, kind, tested, method)


def answered(index: Index, sources: Sources, kind: Kind, hidden: Iterable[Hidden], sample: Sample) -> Trial:
    """The stored profiles lack the answers. A hit is spelled as its answer is, but for case and marks."""
    answers = defaultdict(list)
    for each in hidden:
        if each.kind is kind and each.person.key not in index.hidden:
            answers[each.person].append(each.value)
    if not answers:
        raise TooLittleData(f"The answers hide no {kind}.")
    names = Outlook(sources, Query(unseen=index.hidden))
    keys = {*_holders(index, kind), *(target_key(kind, value) for own in answers.values() for value in own)}
    spelled = defaultdict(set)
    for key in keys:
        if name := names.name(kind, key):
            spelled[_folded(name)].add(key)

    def case(person: Person, value: str) -> Case:
        profile = profile_of(person)
        if any(_folded(text) == _folded(value) for text in held(profile, kind).values()):
            raise TooLittleData(
                f"{person.id} still has the {kind} “{value}”. Import the profiles without their answers, "
                "or leave out --hidden."
            )
        return Case(profile, frozenset(spelled[_folded(value)]))

    drawn = sample.of(list(answers), len(answers))
    cases = {person.key: [case(person, value) for value in answers[person]] for person in drawn}
    method = f"The answers are from a file.{sample.remark(len(drawn), len(answers))}"
    return Trial(index, sources, kind, cases, method)


def evaluate(trial: Trial, weights: Sequence[int]) -> list[Table]:
    """`weights` are the settings of variety, and of smaller companies, whose cost is shown."""
    steerings = {f"variety {weight}": Steering(variety=weight) for weight in weights}
    if trial.kind is Kind.COMPANY:
        steerings |= {f"smaller {weight}": Steering(small_companies=weight) for weight in weights}
    holders = _holders(trial.index, trial.kind)
    lists = {"popularity": popular_lists(trial, holders)}
    lists |= {model: ranked_lists(trial, model, Steering()) for model in MODELS[1:]}
    lists |= {label: ranked_lists(trial, "default", steering) for label, steering in steerings.items()}
    scores = {label: _scored(trial, found, holders) for label, found in lists.items()}

    name = PLURALS[trial.kind]
    people, cases = len(trial.cases), sum(map(len, trial.cases.values()))
    note = (
        f"{counted(people, 'person', 'people')}, {counted(cases, 'case')}. {trial.method} "
        f"Somebody else holds {_reachable(trial, holders):.0%} of the hidden {name}."
    )
    return [
        Table(name, f"Hidden {name} that are recommended", [_row(*each) for each in scores.items()], note),
        Table(
            f"{name}-tests",
            f"Paired tests on {name}",
            list(_tests(scores)),
            "Wilcoxon's Z for hits and Student's t for popularity: positive where the second is higher. "
            "p is two-sided.",
        ),
    ]


def ranked_lists(trial: Trial, model: str, steering: Steering) -> Iterator[list[list[int]]]:
    """For each person, a list for each case."""
    for person, cases in trial.cases.items():
        query = Query(person, steering=steering, count=CUTOFFS[-1], unseen=trial.index.hidden)
        outlook = Outlook(trial.sources, query, model)
        views = (Prospects(outlook, replace(query, profile=case.profile)) for case in cases)
        yield [view.ranking(trial.kind).keys[: query.count].tolist() for view in views]


def popular_lists(trial: Trial, holders: Counter[int]) -> Iterator[list[list[int]]]:
    """The floor: whatever most other people hold."""
    order = sorted(holders, key=lambda key: (-holders[key], key))
    for person, cases in trial.cases.items():
        own = held(trial.index.careers.career(person), trial.kind)
        others = {key: holders[key] - (key in own) for key in order[: CUTOFFS[-1] + len(own)]}
        best = sorted(filter(others.get, others), key=lambda key: (-others[key], key))
        kept = (held(case.profile, trial.kind) for case in cases)
        yield [list(islice((key for key in best if key not in has), CUTOFFS[-1])) for has in kept]


def _holders(index: Index, kind: Kind) -> Counter[int]:
    network = index.careers
    return Counter(
        key for person in network.rows.keys() - index.hidden for key in held(network.career(person), kind)
    )


def _reachable(trial: Trial, holders: Counter[int]) -> float:
    def share(person: int, cases: Sequence[Case]) -> float:
        own = held(trial.index.careers.career(person), trial.kind)
        return fmean(any(holders[key] > (key in own) for key in case.wanted) for case in cases)

    return fmean(share(person, cases) for person, cases in trial.cases.items())


def _scored(trial: Trial, lists: Iterable[list[list[int]]], holders: Counter[int]) -> Scores:
    """Popularity is the paper's inverse of diversity: the top 20's share of all the jobs that are held."""
    hits, popularity, shown = [], [], set[int]()
    jobs = holders.total() or 1
    for cases, own in zip(trial.cases.values(), lists, strict=True):
        found = [
            [not case.wanted.isdisjoint(ranked[:cutoff]) for cutoff in CUTOFFS]
            for case, ranked in zip(cases, own, strict=True)
        ]
        hits.append(np.mean(found, axis=0))
        popularity.append(fmean(sum(holders[key] for key in ranked) for ranked in own) / jobs)
        shown.update(*own)
    return Scores(np.array(hits), np.array(popularity), len(shown))


def _row(model: str, scores: Scores) -> Row:
    return {
        "model": model,
        **{f"hit@{n}": hit for n, hit in zip(CUTOFFS, scores.hits.mean(axis=0).tolist(), strict=True)},
        f"median@{CUTOFFS[-1]}": float(np.median(scores.hits[:, -1])),
        "popularity": float(scores.popularity.mean()),
        "shown": scores.shown,
    }


def _tests(scores: Mapping[str, Scores]) -> Iterator[Row]:
    for first, second in COMPARED:
        one, other = scores[first], scores[second]
        measures = [
            *(
                (f"hit@{n}", one.hits[:, i], other.hits[:, i], metrics.wilcoxon)
                for i, n in enumerate(CUTOFFS)
            ),
            ("popularity", one.popularity, other.popularity, metrics.paired_t),
        ]
        for measure, before, after, test in measures:
            gain = float(after.mean() - before.mean())
            names = {"first": first, "second": second, "measure": measure}
            yield {**names, "difference": gain, **test(before, after)._asdict()}


def _spaced(text: str) -> str:
    return f" {' '.join(name_words(text))} "


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))
