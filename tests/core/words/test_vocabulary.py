from collections import Counter
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from core.words import vocabulary
from core.words.terms import terms

texts = st.lists(st.lists(st.sampled_from(["neural", "parser", "bias", "of", "C++", ","])).map(" ".join))


@given(texts, st.integers(1, 4))
def test_counting_in_blocks_gives_each_text_its_words_and_repeated_phrases(texts, block):
    with patch.object(vocabulary, "BLOCK", block):
        found = vocabulary.count_terms(texts)
    everywhere = Counter(term for text in texts for term in terms(text))
    for text, row in zip(texts, found.counts.toarray(), strict=True):
        expected = Counter(term for term in terms(text) if " " not in term or everywhere[term] > 1)
        assert {found.vocabulary.spell(column): n for column, n in enumerate(row) if n} == expected
    assert (found.wholeness == vocabulary.count_terms(texts).wholeness).all()
