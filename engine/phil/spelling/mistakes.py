"""How people misspell and mistype. A mistake's cost is roughly minus the log of its chance.

The kinds are common knowledge. The costs were set by judgement, and then adjusted on half of a list
of common misspellings and on random slips.
"""

from itertools import permutations, product

import numpy as np

from phil.arrays import Floats

DOUBLING = 2.0  # a double letter written once, or a single one twice
TRANSPOSED = 3.0  # two neighbours in the wrong order
FIRST_MOVED, FIRST_WRONG = 1.0, 3.0  # more for a mistake in the first letter, which is rare
NO_SPACE = 6.0

_VOWEL_OMITTED, _OMITTED = 3.0, 3.5
_SILENT_E_ADDED, _VOWEL_ADDED, _KEY_BRUSHED, _ADDED = 3.5, 4.5, 6.0, 7.0
_SAME_SOUND, _OTHER_VOWEL, _SOUND_ALIKE, _NEXT_KEY, _REPLACED = 3.5, 5.0, 5.0, 6.5, 8.0

_VOWELS = "aeiouy", "аеиоуыэюяй"
_UNHEARD = "hьъ"  # omitted and added as easily as vowels
_ONE_SOUND = "ck cq sc xc xs dg dj"  # either letter is omitted or added beside the other
_SAME_SOUNDS = "aei iy cs sz ck ао еи"  # unstressed vowels, and two ways to write a consonant
_SOUND_ALIKES = "ckq cz sx ct st dt gj fv fp bp mn vw uw бп вф гк дт жш зс шщч сц ьъ"
_KEYBOARDS = "qwertyuiop asdfghjkl zxcvbnm", "йцукенгшщзхъ фывапролджэ ячсмитьбю"

# The tables have a slot for each Latin and Russian letter. All other letters share slot 0.
_LETTERS = "abcdefghijklmnopqrstuvwxyzабвгдежзийклмнопрстуфхцчшщъыьэюя"
SLOTS = np.zeros(ord(_LETTERS[-1]) + 2, np.uint8)
SLOTS[list(map(ord, _LETTERS))] = np.arange(len(_LETTERS)) + 1

REPLACING, OMITTING, ADDING = range(3)
LEAST_REPLACED = _SAME_SOUND  # the search counts on DOUBLING <= any cost, and TRANSPOSED <= this


def cost_tables() -> Floats:
    """Return the costs of replacing a letter by another, and omitting or adding it beside one."""
    costs = np.empty((3, len(_LETTERS) + 1, len(_LETTERS) + 1), np.float32)
    costs[REPLACING], costs[OMITTING], costs[ADDING] = _REPLACED, _OMITTED, _ADDED
    keys = [pair for keyboard in _KEYBOARDS for pair in _neighbours(keyboard.split())]
    faint = [*product("".join(_VOWELS) + _UNHEARD, _LETTERS + " "), *_pairs(_ONE_SOUND)]
    for table, pairs, cost in (
        (REPLACING, keys, _NEXT_KEY),
        (REPLACING, _pairs(_SOUND_ALIKES), _SOUND_ALIKE),
        (REPLACING, _pairs(" ".join(_VOWELS)), _OTHER_VOWEL),
        (REPLACING, _pairs(_SAME_SOUNDS), _SAME_SOUND),
        (OMITTING, faint, _VOWEL_OMITTED),
        (ADDING, keys, _KEY_BRUSHED),
        (ADDING, faint, _VOWEL_ADDED),
        (ADDING, product("e", _LETTERS), _SILENT_E_ADDED),
    ):
        letters, others = SLOTS[[[ord(letter) for letter in pair] for pair in pairs]].T
        costs[table, letters, others] = cost
    return costs


def _pairs(groups: str) -> list[tuple[str, ...]]:
    return [pair for group in groups.split() for pair in permutations(group, 2)]


def _neighbours(rows: list[str]) -> list[tuple[str, ...]]:
    """Return the pairs of keys that touch. Each row is half a key to the right of the last."""
    places = {key: (x + y / 2, y) for y, row in enumerate(rows) for x, key in enumerate(row)}
    return [
        (one, other)
        for (one, (x, y)), (other, (u, v)) in permutations(places.items(), 2)
        if abs(x - u) <= 1 and abs(y - v) <= 1
    ]
