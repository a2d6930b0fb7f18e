import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from phil.text.folding import normalize, normalize_all

TRICKY = (
    "aZ éÉΣσϹİßﬁ½™\u0301\u00ad\u200b가\u1100\u1161\u11a8ㄱㅏｶﾞか\u309b\u09c7\u09be猫😀\ud800\uffff\0"
)


@given(st.lists(st.text(st.sampled_from(TRICKY) | st.characters(), max_size=8)))
def test_texts_are_normalized_together_as_they_are_alone(texts):
    texts += ["Ä" * 1000]
    assert normalize_all(texts) == [*map(normalize, texts)]


def test_that_holds_for_every_character_and_every_pair_that_composes():
    characters = [*map(chr, range(0x11000))]
    texts = [f"é{each}" for each in characters]
    texts += [unicodedata.normalize("NFD", each) for each in characters]
    assert normalize_all(texts) == [*map(normalize, texts)]
