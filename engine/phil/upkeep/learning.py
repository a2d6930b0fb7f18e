"""How a collection's network is learned: from what texts, and without holding anyone up."""

from collections.abc import Callable, Iterable
from random import Random

from phil.documents import UNSTORABLE, Text, as_records, title_and_text
from phil.errors import InputError
from phil.index.learning import SAMPLE_TEXTS, SAMPLE_TOKENS, learn_from, sample_of
from phil.index.snapshot import Snapshot
from phil.network.model import Network
from phil.store.networks import Recipe, last_learned, last_recipe
from phil.text.analyzer import join_tokens
from phil.text.vocabulary import Vocabulary
from phil.upkeep.keeper import Keeper
from phil.upkeep.staleness import FEWEST_DOCUMENTS, is_due
from phil.upkeep.state import State

_TITLE_TOKENS = 10  # ads as short as this teach little, so they may not outnumber the documents
_LESSON_CHARACTERS = 6 * SAMPLE_TOKENS


def lessons_from(texts: Iterable[Text], seed: int) -> list[tuple[str, str]]:
    """Return an even sample of any number of texts, holding no more than the sample."""
    rng, size, bar = Random(int(seed)), 0, 1.0
    drawn: list[tuple[float, str, str]] = []
    for each in as_records(texts, "text"):
        title, text = title_and_text(each)
        if (title or text) and (lot := rng.random()) < bar:
            drawn.append((lot, UNSTORABLE.sub(" ", title), UNSTORABLE.sub(" ", text)))
            size += len(title) + len(text)
        while len(drawn) > SAMPLE_TEXTS or (size > _LESSON_CHARACTERS and len(drawn) > 1):
            bar *= 0.9
            drawn = [kept for kept in drawn if kept[0] < bar]
            size = sum(len(title) + len(text) for _, title, text in drawn)
    return [(title, text) for _, title, text in drawn]


def learn_if_due(
    keeper: Keeper, written: int, seed: int, ads: Callable[[], Snapshot | None]
) -> bool:
    snapshot = keeper.state().snapshot
    with keeper.reading() as ledger:
        recipe = last_recipe(ledger) if is_due(snapshot, last_learned(ledger), written) else None
    if recipe:
        learn_network(keeper, recipe, seed, ads(), False)
    return bool(recipe)


def learn_network(
    keeper: Keeper, recipe: Recipe, seed: int, ads: Snapshot | None, is_asked: bool = True
) -> None:
    """Learn from a sample while others go on writing, then switch network and vectors together.

    If a quicker learner has stored a newer network by then, learning that nobody asked for gives
    way. Learning that was asked for starts again, from the documents that the other had.
    """
    for is_last in (False, True):
        state = keeper.state(now=True)
        vocabulary, network = _learn(keeper, state, recipe, seed, ads)
        with keeper.writing() as write:
            if is_last or not write.is_overtaken(state, None if is_asked else recipe):
                write.set_network(vocabulary, network, state, recipe)
                return
        if not is_asked:
            return


def _learn(
    keeper: Keeper, state: State, recipe: Recipe, seed: int, ads: Snapshot | None
) -> tuple[Vocabulary, Network]:
    analyzer = state.analyzer
    parts, documents = [], state.snapshot.documents
    if documents:
        parts.append(sample_of(state.snapshot, SAMPLE_TEXTS))
    if ads and ads.documents:
        would_swamp = documents >= FEWEST_DOCUMENTS and ads.mean_tokens < _TITLE_TOKENS
        parts.append(sample_of(ads, min(documents, SAMPLE_TEXTS) if would_swamp else SAMPLE_TEXTS))
    if not parts:
        raise InputError(
            "the collection has no documents to learn from; add some with `phil index`"
        )
    if recipe.lessons:
        parts.append(analyzer.split(text for lesson in recipe.lessons for text in lesson))
    vocabulary, network = learn_from(
        analyzer, join_tokens(parts), recipe.concepts, seed, keeper.progress
    )
    return vocabulary, network
