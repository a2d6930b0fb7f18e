"""Learns the compounds of some texts: runs of words that keep together far more than by chance."""

import numpy as np

from phil.arrays import Flags, Floats, Ints, Keys, spanned
from phil.kernels import int64, kernel, uint64
from phil.text.analyzer import STOP_KEYS, Tokens
from phil.text.bags import count_terms, number_keys
from phil.text.compounds import LONGEST, choose, lexicon_of
from phil.text.noise import words_with

FEWEST_TEXTS = 5
_STICKINESS = 0.5  # the least normalised mutual information, across every place to cut a compound
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def learn_compounds(
    documents: Tokens, keys: Keys, terms: Ints, usable: Flags
) -> tuple[list[Ints], Floats]:
    """Return each compound's words, and the log likelihood that it gains over them apart.

    `keys` and `terms` are those of the tokens, and `usable` says which a compound may hold.
    """
    starts, uses = documents.starts, np.bincount(terms[usable], minlength=terms.max(initial=0) + 1)
    firsts, lengths, counts = _sticky_runs(keys, starts, uses.astype(np.int32)[terms] * usable)
    total = max(int(np.count_nonzero(usable)), 1)
    runs, tokens = spanned(firsts, lengths)

    def gains_of(counts: Ints, uses: Ints) -> Floats:
        apart = np.add.reduceat(np.log((uses[terms[tokens]] + 1) / total), runs[:-1])
        return np.asarray(np.log((counts + 1) / total) - apart)

    if not len(firsts):
        return [], np.zeros(0)
    # A piece such as "york times" keeps together too, but gets nothing once texts are split.
    lexicon = lexicon_of(keys[tokens], runs, np.arange(len(firsts)), gains_of(counts, uses))
    found = lexicon.find(keys * usable, starts)
    chosen = choose(found.firsts, found.stops, found.gains)
    compounds, at, stops = found.compounds[chosen], found.firsts[chosen], found.stops[chosen]
    uses -= np.bincount(terms[spanned(at, stops - at)[1]], minlength=len(uses))
    gains = gains_of(np.bincount(compounds, minlength=len(firsts)), uses)
    kept = (_texts_with(compounds, at, starts, len(firsts)) >= FEWEST_TEXTS) & (gains > 0)
    numeric = words_with(documents.lexicon, b"0123456789")[documents.words[tokens]]
    kept &= ~np.logical_and.reduceat(numeric, runs[:-1])
    spelled = _commonest_spellings(documents.words, compounds, at, stops, kept)
    spans = zip(spelled.tolist(), lengths[kept].tolist(), strict=True)
    return [documents.words[first : first + length] for first, length in spans], gains[kept]


def _commonest_spellings(
    words: Ints, compounds: Ints, firsts: Ints, stops: Ints, kept: Flags
) -> Ints:
    runs, tokens = spanned(firsts, stops - firsts)
    numbers = number_keys(np.add.reduceat(_mixed(words[tokens].astype(np.uint64)), runs[:-1]))[0]
    order = np.lexsort((-np.bincount(numbers)[numbers], compounds))
    return np.asarray(firsts[order[compounds[order].searchsorted(np.flatnonzero(kept))]])


def _mixed(codes: Keys) -> Keys:
    spread: Keys = (codes + np.uint64(1)) * _MIXER
    return spread ^ spread >> np.uint64(29)


def _texts_with(numbers: Ints, tokens: Ints, starts: Ints, width: int) -> Ints:
    bags = count_terms(numbers.astype(np.uint32), tokens.searchsorted(starts), width)
    return np.bincount(bags[1], minlength=width)


def _sticky_runs(keys: Keys, starts: Ints, uses: Ints) -> tuple[Ints, Ints, Ints]:
    """Return the first token, the length and the count of each run that may be a compound."""
    total, counts, sticky = np.count_nonzero(uses), {1: uses}, []
    for length in range(2, LONGEST + 1):
        counts[length], first = _count_runs(keys, starts, counts[length - 1], length)
        first = first[np.minimum(keys[first], keys[first + length - 1]) >= STOP_KEYS]
        count, cuts = counts[length][first], range(1, length)
        apart = np.max([counts[n][first] / total * counts[length - n][first + n] for n in cuts], 0)
        kept = np.log(count / apart) > _STICKINESS * np.log(total / count)
        sticky.append((first[kept], np.full(np.count_nonzero(kept), length), count[kept]))
    first, lengths, count = map(np.concatenate, zip(*sticky, strict=True))
    return first, lengths, count


@kernel
def _count_runs(keys: Keys, starts: Ints, shorter: Ints, length: int) -> tuple[Ints, Ints]:
    """Return how often the run that starts at each token occurs, and one such token for each run.

    A run in too few documents counts as 0, and so does any that holds a `shorter` one that did.
    """
    at, codes, size = np.empty(len(keys), np.uint32), np.empty(len(keys), np.uint64), 0
    owners = np.empty(len(keys), np.uint32)
    for text in range(len(starts) - 1):
        for token in range(starts[text], starts[text + 1] - length + 1):
            if min(shorter[token], shorter[token + 1]) >= FEWEST_TEXTS:
                code = uint64(0)
                for key in keys[token : token + length]:
                    code = (code ^ code >> uint64(29) ^ uint64(key)) * uint64(_MIXER)
                at[size], codes[size], owners[size] = token, code, text // 2 + 1
                size += 1
    mask = 7
    while mask < size + size // 4:
        mask = 2 * mask + 1
    slots = np.zeros((mask + 1, 4), np.uint32)  # a mark, a count, a last document, their number
    firsts, found = np.empty(size, np.int64), 0
    for run in range(size):
        slot, mark = int64(codes[run] >> uint64(36)) & mask, np.uint32(codes[run] >> uint64(4)) | 1
        while slots[slot, 0] and slots[slot, 0] != mark:
            slot = (slot + 1) & mask
        is_new, codes[run] = slots[slot, 2] != owners[run], slot
        slots[slot, 0], slots[slot, 2], firsts[found] = mark, owners[run], at[run]
        slots[slot, 1] += 1
        slots[slot, 3] += is_new
        found += is_new and slots[slot, 3] == FEWEST_TEXTS
    counts = np.zeros(len(keys), np.int32)
    for run in range(size):
        counts[at[run]] = slots[codes[run], 1] * (slots[codes[run], 3] >= FEWEST_TEXTS)
    return counts, firsts[:found]
