"""Prints an answer for a person to read."""

from typing import TYPE_CHECKING

from rich.text import Text

from phil.search.answer import Answer, Hit, Meaning
from phil.search.snippets import pattern_for
from phil_cli.output import console, counted, plain
from phil_cli.tables import cell_of

if TYPE_CHECKING:
    from phil.ads.slate import ShownAd, Slate

_COLOURS = ("cyan", "green", "magenta", "yellow", "blue", "red")
_BAR = 20
_TITLE = 200
_WIDEST = 100


def show_answer(answer: Answer, offset: int, explain: bool) -> None:
    _show_heading(answer)
    if len(answer.meanings) > 1:
        _print(Text())
        for meaning in answer.meanings:
            _print(_meaning_line(meaning), indent=2)
    for ad in answer.ads or ():
        _show_ad(ad)
    for rank, hit in enumerate(answer.hits, offset + 1):
        _print(Text())
        _show_hit(rank, hit, answer.meanings, explain)
    _print(Text())


def show_slate(slate: "Slate") -> None:
    _print(Text.assemble(_named(slate.id, slate.query), (f"  {counted(len(slate), 'ad')}", "dim")))
    for ad in slate:
        _show_ad(ad)
        facts = [ad.id, f"keyword {ad.keyword}" * bool(ad.keyword), f"relevance {ad.relevance:.2f}"]
        if ad.price_micros is not None:
            facts.append(f"{cell_of('price_micros', ad.price_micros)} a click")
        _print(Text(plain(", ".join(filter(None, facts))), "dim"), indent=4)
        if ad.click_token:  # on one line, to be copied
            console().print(Text(f"    token {ad.click_token}", "dim"), soft_wrap=True)
    _print(Text())


def _show_ad(ad: "ShownAd") -> None:
    _print(Text())
    heading = Text.assemble((_title(ad.title), "bold"), (f"  {plain(ad.advertiser)}", "dim"))
    _print(heading, indent=4, lead="Ad")
    for line in filter(None, (" ".join(ad.text[:_TITLE].split()), ad.url)):
        _print(Text(plain(line)), indent=4)


def _title(title: str) -> str:
    return " ".join(plain(title[:_TITLE]).split())


def _named(key: str | None, query: str) -> Text:
    return Text.assemble((plain(f"{key}: ") if key else "", "dim"), (plain(query), "bold"))


def _show_heading(answer: Answer) -> None:
    heading = _named(answer.id, answer.query)
    summary, suggestion = (f"  {_summary(answer)}", "dim"), plain(answer.suggestion or "")
    if answer.corrected:
        _print(Text.assemble(heading, ("  no document has this word", "dim")))
        _print(Text.assemble("Showing results for ", (suggestion, "bold"), summary))
        return
    _print(Text.assemble(heading, summary))
    if suggestion:
        _print(Text.assemble("Did you mean ", (suggestion, "bold"), "?"))


def _summary(answer: Answer) -> str:
    total = answer.total
    if not total:
        return "no document has these words" + "; these are on related subjects" * bool(answer.hits)
    matches = f"{counted(total, 'document')} {'matches' if total == 1 else 'match'}"
    return matches + f", with {len(answer.meanings)} meanings" * (len(answer.meanings) > 1)


def _meaning_line(meaning: Meaning) -> Text:
    bar = "█" * max(round(meaning.likelihood * _BAR), 1)
    share = f"{meaning.likelihood:4.0%} "
    return Text.assemble(share, (f"{bar:<{_BAR}} {plain(meaning.label)}", _colour(meaning.id)))


def _show_hit(rank: int, hit: Hit, meanings: list[Meaning], explain: bool) -> None:
    title = _title(hit.title)
    line = Text.assemble((title or plain(hit.id), "bold"))
    if hit.meaning is not None and len(meanings) > 1:
        line.append(f"  [{plain(meanings[hit.meaning].label)}]", _colour(hit.meaning))
    if title:
        line.append(f"  {plain(hit.id)}", "dim")
    if hit.page:
        line.append(f", page {hit.page}", "dim")
    _print(line, indent=4, lead=f"{rank:>2}. ")
    if hit.snippet:
        snippet = Text(plain(hit.snippet))
        snippet.highlight_regex(pattern_for(hit.words), "bold")
        _print(snippet, indent=4)
    if explain:
        for reason in _reasons(hit):
            _print(Text(plain(reason), "dim"), indent=4)


def _reasons(hit: Hit) -> list[str]:
    explanation = hit.explanation
    parts = [(name.replace("_", " "), part) for name, part in explanation["score"].items()]
    added = " + ".join(f"{part:.2f} {name}" for name, part in parts if part >= 0.005)
    return [
        f"score {hit.score:.2f} = {added or 0}",
        *(
            f"{name}: {'; '.join(explanation[name])}"
            for name in ("words", "concepts")
            if explanation[name]
        ),
    ]


def _colour(meaning: int) -> str:
    return _COLOURS[meaning % len(_COLOURS)]


def _print(text: Text, indent: int = 0, lead: str = "") -> None:
    out = console()
    for line in text.wrap(out, max(min(out.width, _WIDEST) - indent, 20)):
        line.rstrip()
        out.print(Text(lead.ljust(indent)) + line, soft_wrap=True)
        lead = ""
