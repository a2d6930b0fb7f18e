"""English has few enough endings to tell an inflection from a misspelling with the same stem."""

import re

from phil.index.snapshot import Snapshot

# A collection's words end at apostrophes, so they cannot mend "dont", and "doesn" is one.
_AUXILIARIES = "do does did is are was were has have had could should would must"
NEGATIONS = {verb + b"nt": verb + b"n't" for verb in _AUXILIARIES.encode().split()}
_ALSO_WORDS = b"don", b"haven"
CUT_SHORT = {whole[:-2]: whole for whole in NEGATIONS.values() if whole[:-2] not in _ALSO_WORDS}

_ENDING = re.compile(rb"(?:i?e?s|i?ed|y?ing|[ey])$")
_ENDINGS = b"", b"e", b"y", b"s", b"es", b"ies", b"ed", b"ied", b"ing"
_UNSTEADY = re.compile(rb"(.)(?=\1)|e")  # what endings change: double letters and silent e
_FAR_COMMONER = 10
_LONG = 8  # letters; a shorter word is often one mistake from another by chance


def outweighs(snapshot: Snapshot, guess: bytes, word: bytes) -> bool:
    """Say whether a guess is likelier than that a word is a new form of one that is known."""
    ends_alike = guess[-1] == word[-1] or guess.removesuffix(b"e") == word.removesuffix(b"e")
    if b" " in guess or not ends_alike:
        return False  # tolerant is not tolerance
    stem, guess_stem = snapshot.analyzer.stems([word, guess])
    is_slip = _bare(guess) == _bare(word) or sorted(guess) == sorted(word)
    if stem == guess_stem and (is_slip or len(guess) == len(word)):
        return True  # occured, dependancy
    # A word with a regular ending stands, unless the guess is close and far commoner: comming.
    is_close = stem != guess_stem and (is_slip or len(word) >= _LONG)
    most_uses = snapshot.uses(guess) // _FAR_COMMONER if is_close else 0
    return all(snapshot.uses(form) <= most_uses for form in _other_forms(word))


def _bare(word: bytes) -> bytes:
    return _UNSTEADY.sub(b"", word)


def _other_forms(word: bytes) -> list[bytes]:
    root = _ENDING.sub(b"", word, 1)
    if root[-1:] == root[-2:-1]:  # stopped, of stop
        doubling = [root[:-1], root[:-1] + b"s"] if root != word else []
    else:
        doubling = [root + root[-1:] + b"ed", root + root[-1:] + b"ing"]
    return [root + ending for ending in _ENDINGS] + [word + b"s"] + doubling
