"""Guards sentencex against stray quotation marks, and vetoes its doubtful boundaries."""

import re

from phil.summaries.budget import count_words

# Set by judgement.
_LONGEST_QUOTATION = 30  # words; a longer one is split, or it might fit no budget
_LONGEST_JOINED = 400  # characters; beyond them, lower case after a stop is the writer's habit

_MARKS = re.compile(
    r"""(?=["“”„«»「」()（）'‘’`\[\]])(?:(
        (?<![0-9A-Za-z.,!?])"(?=\S)[^"]{1,400}" | “[^“”]{1,400}” | „[^„“”]{1,400}[“”]
        | «[^«»]{1,400}» | »(?=\w)[^«»]{1,400}« | 「[^「」]{1,400}」 | ``[^`]{1,400}?''
        | (?<![:;])\([^()]{1,400}\) | （[^（）]{1,400}） | \[[^][]{1,400}\]
        | (?<![\w.,!?])['‘](?=[^\W\d])(?:[^'‘’]|['’](?=\w)){1,400}['’](?!\w)
    ) | (?<!\w). | [^'’] | .(?!\w))""",
    re.VERBOSE,
)
_INITIALS = re.compile(r"(?<![\w'’°/&-])(?:[^\W\d_]{1,2}\.)*[^\W\d_]\.$")  # "M.", "a.m.", "Ph.D."
_ORDINAL = re.compile(r"(?<![\w.,:])\d{1,3}\.$")
_UNIT = re.compile(r"\d ?[a-z]{1,4}\.$")
_GOES_ON = re.compile(r"[,;:]|[$£€]?\d(?!\d?[.)] )")
_WITH_ORDINAL_STOPS = {"cs", "da", "de", "et", "fi", "hu", "nb", "no", "pl", "sk", "sr", "tr"}


def masked(paragraph: str) -> str:
    """Blank all quotation marks and brackets but those round a few words.

    sentencex never splits between two marks, even if they stand for inches.
    """
    return _MARKS.sub(_blanked, paragraph)


def is_doubtful(before: str, after: str, code: str) -> bool:
    """Say whether two pieces may be one sentence. To join two does less harm than to cut one."""
    end = before[-12:]
    if _INITIALS.search(end) or end.endswith(" ..."):
        return True
    if code in _WITH_ORDINAL_STOPS and _ORDINAL.search(end):
        return True
    if len(before) > _LONGEST_JOINED or end[-1] in "。！？":
        return False
    if _starts_lower(after):
        return not _starts_lower(before) or bool(_UNIT.search(end))
    return bool(_GOES_ON.match(after))


def _blanked(match: re.Match[str]) -> str:
    if not (pair := match[1]):
        return " "
    return pair if count_words(pair) <= _LONGEST_QUOTATION else f" {masked(pair[1:-1])} "


def _starts_lower(text: str) -> bool:
    return text[:1].islower() and text[:2].islower()  # "iPhone" does not
