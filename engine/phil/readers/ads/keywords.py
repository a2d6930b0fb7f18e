"""Keywords as advertisers write them: [exact], "phrase", broad and -negative."""

import re

from phil.campaigns import MAX_KEYWORD_CHARACTERS, Match
from phil.errors import InputError
from phil.readers.ads.words import one_of, text_of

_MATCHES: dict[str, Match] = {"exact": "exact", "phrase": "phrase", "broad": "broad"}
MINUS = "-–—−"  # word processors turn a hyphen into the others
QUOTES = '"“”„«»'
# A quote after a digit means inches, and a minus before one is a sign.
_STRAY = re.compile(rf"[\[\]]|(?<!\d)[{QUOTES}]|^[{MINUS}]| [{MINUS}][^\d ]")
_MODIFIER = re.compile(r"(?<!\S)\++(?=[^\s+])")
_SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|VALUE!|REF!|ERROR!|N/A)")
_WORD = re.compile(r"[^\W_]")


def keyword_of(value: object) -> tuple[str, Match | None, bool]:
    """Return a keyword's words, the match type that its marks give, and whether it is negative."""
    name = " ".join(text_of(value).split())
    match: Match | None = None
    if negative := name[:1] in MINUS:
        name = name[1:].lstrip()
    if name[:1] == "[" and name[-1] == "]":
        name, match = name[1:-1].strip(), "exact"
    elif name[:1] in QUOTES and name[-1:] in QUOTES:
        name, match = name[1:-1].strip(), "phrase"
    if "+" in name:
        name = _MODIFIER.sub("", name)
    if len(name) <= MAX_KEYWORD_CHARACTERS and name.replace(" ", "").isalnum():
        return name, match, negative  # as most are, and far quicker to see than by the searches
    if _SPREADSHEET_ERROR.fullmatch(name):
        raise InputError(f"a spreadsheet took the keyword for a formula ({name}); type it as text")
    if not _WORD.search(name):
        raise InputError(f"the keyword {value!r:.60} has no letter or digit; remove it")
    if _STRAY.search(name):
        advice = 'write each keyword apart, as [exact], "phrase", broad or -negative'
        raise InputError(f"the keyword {value!r:.60} has a stray bracket, quote or minus; {advice}")
    if len(name) > MAX_KEYWORD_CHARACTERS:
        limit = f"longer than {MAX_KEYWORD_CHARACTERS} characters"
        raise InputError(f"the keyword {value!r:.60} is {limit}; shorten it")
    return name, match, negative


def match_of(value: object) -> Match:
    return one_of(re.sub(r"(?i)match$", "", str(value)), _MATCHES, "exact, phrase or broad")
