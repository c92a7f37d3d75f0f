"""The shipped weights are the ones that the phrasings give."""

import random

import numpy as np

from bot.commands import COMMAND_TYPES
from bot.language.classifier import WEIGHTS
from bot.language.lexicon import lists, pattern, phrasings, table
from bot.language.train import expand, fingerprint


def test_the_weights_are_up_to_date():
    with WEIGHTS.open("rb") as file, np.load(file, allow_pickle=False) as saved:
        assert str(saved["fingerprint"]) == fingerprint(), "run: python -m bot.language.train"


def test_every_template_expands_to_plain_words():
    rng = random.Random(0)
    for templates in phrasings().values():
        for template in templates:
            assert not set(expand(template, rng)) & set("()[]{}<>|"), template


def test_the_data_names_real_intents_and_holds_sound_patterns():
    for name in ("cues", "required", "verbs"):
        for intent, source in table(name).items():
            assert intent in phrasings()
            assert pattern(source)
    for intents, source in table("vetoes").items():
        assert set(intents.split()) <= set(phrasings())
        assert pattern(source)
    related = [
        intent
        for name in ("continuations", "preambles")
        for found in lists(name).values()
        for intent in found
    ]
    assert {*phrasings(), *related, *table("menu").values(), *table("buttons")} <= set(COMMAND_TYPES)
