"""Takes HTML out of a record's text, so that the names of tags and attributes match no query.

A parser would take `vector<int>` or `<ann@example.com>` for tags too, and lose their words.
"""

import re

_INLINE = "a|abbr|b|big|cite|code|del|em|font|i|ins|kbd|mark|s|small|span|strike|strong|tt|u|wbr"
_APART = (
    "article|aside|audio|blockquote|body|br|button|caption|center|col|colgroup|dd|details|div|dl|"
    "dt|figcaption|figure|footer|form|h[1-6]|head|header|hr|html|iframe|img|input|label|li|link|"
    "main|meta|nav|noscript|o:p|ol|option|p|path|picture|pre|script|section|select|source|style|"
    "sub|summary|sup|svg|table|tbody|td|tfoot|th|thead|title|tr|ul|video"
)
_ATTRIBUTES = r"(?:\s++[\w:.-]++(?:\s*+=\s*+(?:\"[^\"<]*+\"|'[^'<]*+'|[^\s\"'<>]++))?)*+\s*+/?>"
# A lone <div> may be a text's subject. An end tag, a <br> or an attribute shows that it is HTML.
_SIGN = re.compile(
    rf"<(?<!`<)(?:/(?:{_INLINE}|{_APART})>|br\s*/?>|(?:{_INLINE}|{_APART})\s+[\w-]+=[\"'])", re.I
)
_MARKUP = re.compile(
    r"(?P<code>```.*?```|`[^`\n]++`)"  # Markdown's, where a tag is there to be read
    r"|<(?P<unseen>script|style)\b.*?(?:</(?P=unseen)>|\Z)|<!--.*?(?:-->|\Z)|<!doctype[^<>]*+>"
    rf"|</?(?:(?P<inline>{_INLINE})|{_APART}){_ATTRIBUTES}",
    re.IGNORECASE | re.DOTALL,
)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|\w{2,31});")


def without_markup(text: str) -> str:
    if _SIGN.search(text):
        text = _MARKUP.sub(lambda match: match["code"] or ("" if match["inline"] else "\n"), text)
    return _ENTITY.sub(_character, text)


def _character(entity: re.Match[str]) -> str:
    from html import entities, unescape

    is_known = entity[0][1] == "#" or entity[0][1:] in entities.html5
    return unescape(entity[0]) if is_known else entity[0]
