"""The library's front door: one short method a command."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, overload

from msgspec import DecodeError

from phil.documents import (
    Document,
    Text,
    as_ids,
    as_records,
    checked,
    is_one_id,
    title_and_text,
    to_id,
)
from phil.errors import InputError, StoreError, check_name, check_whole
from phil.index.model import Model
from phil.index.snapshot import Snapshot
from phil.kernels import in_batches
from phil.progress import Progress, silent
from phil.repeats import reporting_repeats
from phil.search import evaluation, ranking
from phil.search.answer import Answer
from phil.search.options import DIVERSITY, check_query, options_of
from phil.search.reranking import rerank_with
from phil.spelling import correcting
from phil.store.database import Database
from phil.store.failures import retried
from phil.store.networks import Recipe
from phil.text.languages import language_named
from phil.upkeep.keeper import Keeper

# Methods import what only they need, so that a process that searches does not wait for it.
if TYPE_CHECKING:
    from phil.ads.desk import Ads
    from phil.classify import ConceptVectorizer
    from phil.concepts.clustering import Cluster
    from phil.concepts.distances import Comparison, Neighbour
    from phil.concepts.generating import Generated
    from phil.concepts.listing import Concept
    from phil.labelling.desk import Classifiers
    from phil.summaries.summarizing import Summary
    from phil.threads.finding import Thread
    from phil.upkeep.checking import Findings

Record = dict[str, Any]
_SIGNS_OF_DAMAGE = (IndexError, DecodeError, UnicodeDecodeError, RuntimeError)

_log = logging.getLogger("phil")


class Collection:
    """A named set of documents and ads in a store. Any number of threads may share one."""

    def __init__(
        self,
        store: str | os.PathLike[str],
        collection: str = "default",
        progress: Progress = silent,
    ) -> None:
        check_name("a collection's name", collection)
        self._keeper = Keeper(Database(store), collection, progress)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        with closing(self):
            if isinstance(error, _SIGNS_OF_DAMAGE) and self._keeper.discard_damage():
                raise StoreError("a damaged index file was discarded; try again") from error

    @cached_property
    def ads(self) -> "Ads":
        from phil.ads.desk import Ads

        return Ads(self._keeper)

    @cached_property
    def classify(self) -> "Classifiers":
        from phil.labelling.desk import Classifiers

        return Classifiers(self._keeper)

    def close(self) -> None:
        self._write_impressions()
        self._keeper.close()

    def index(
        self,
        documents: Iterable[Mapping[str, Any] | Document],
        learn: bool = True,
        *,
        language: str | None = None,
        sync: bool = False,
        seed: int = 0,
    ) -> dict[str, int]:
        """Add or replace documents, all or none, and then learn the network if that is due.

        The first write fixes the collection's language, which is English unless given. With `sync`,
        give `read_documents(paths)`: what came from those paths and is no longer there is removed.
        """
        from phil.readers.paths import Documents
        from phil.upkeep.syncing import remove_stale, survey_of

        if isinstance(documents, str | os.PathLike):
            raise InputError("to index files, give `phil.read_documents(paths)`")
        check_whole("the seed", seed)
        language = None if language is None else language_named(language)
        survey, given = survey_of(documents) if sync else None, checked(documents, "document")
        if not isinstance(documents, Documents):  # which reports repeats by file and line
            given = reporting_repeats(given)
        batches = in_batches(given, lambda document: len(document.body))
        # Read ahead, so that input that is wrong from the start makes no store.
        first = list(islice(batches, 1))
        with self._keeper.writing(create=True, language=language) as write:
            write.put(chain(first, batches))
            removed = {"removed": remove_stale(write, survey)} if survey else {}
        if learn:
            from phil.upkeep import learning

            if learning.learn_if_due(
                self._keeper, write.added + write.replaced, seed, self._ad_words
            ):
                self._prepare_ads()
        counts = {"added": write.added, "replaced": write.replaced, "unchanged": write.unchanged}
        return counts | removed

    def learn(
        self, concepts: int | None = None, *, texts: Iterable[Text] = (), seed: int = 0
    ) -> Record:
        """Learn the network anew, with at most so many concepts, and return `info`.

        `texts`, such as a log of queries, are learned from too, but not indexed.
        """
        from phil.index.learning import check_concepts
        from phil.upkeep import learning

        check_concepts(concepts)
        check_whole("the seed", seed)
        self._keeper.state()  # so that a wrong store is reported before a long file is read
        recipe = Recipe(concepts, learning.lessons_from(texts, seed))
        learning.learn_network(self._keeper, recipe, seed, self._ad_words())
        self._prepare_ads()
        return self.info()

    def search(
        self,
        query: str,
        k: int = 10,
        *,
        offset: int = 0,
        diversity: float = DIVERSITY,
        mode: str = "hybrid",
        explain: bool = False,
        correct: bool | None = None,
        ads: bool = False,
        sample: bool = False,
        seed: int = 0,
    ) -> Answer:
        """Return `k` hits from `offset` on. At a diversity of 0 they are in order of score.

        A lone word that matches nothing gets the hits of its correction, if `correct`. By default
        it does so except in keyword mode at a diversity of 0, which is the way to ask for speed.
        With `sample` the page is drawn from the DPP, and each `seed` gives another.
        """
        check_query(query)
        options = options_of(k, offset, diversity, mode, explain, sample, seed)
        answer = ranking.search(self._keeper.state().snapshot, query, options, correct)
        return self._with_ads(answer) if ads else answer

    def search_many(
        self,
        queries: Iterable[str],
        k: int = 10,
        *,
        offset: int = 0,
        diversity: float = DIVERSITY,
        mode: str = "hybrid",
        explain: bool = False,
        correct: bool | None = None,
        ads: bool = False,
        sample: bool = False,
        seed: int = 0,
    ) -> list[Answer]:
        """Return what `search` would for each query, all from one revision."""
        texts = _checked_queries(queries)
        options = options_of(k, offset, diversity, mode, explain, sample, seed)
        answers = ranking.search_many(self._keeper.state().snapshot, texts, options, correct)
        return [*map(self._with_ads, answers)] if ads else answers

    def spell(self, text: str) -> str:
        """Return a text with its misspelled words corrected by the collection's."""
        check_query(text)
        return correcting.correct(self._keeper.state().snapshot, text)

    def spell_many(self, texts: Iterable[str]) -> list[str]:
        """Return what `spell` would for each text, all from one revision."""
        queries, snapshot = _checked_queries(texts), self._keeper.state().snapshot
        return [correcting.correct(snapshot, query) for query in queries]

    def rerank(
        self,
        query: str,
        candidates: Iterable[Mapping[str, Any]],
        k: int = 10,
        *,
        offset: int = 0,
        diversity: float = DIVERSITY,
    ) -> Answer:
        """Do as `phil.rerank`, with this collection's network. A bare id is looked up here."""
        options = options_of(k, offset, diversity, "hybrid", False)
        given = list(as_records(candidates, "candidate"))
        ids = [document.id for document in checked(given, "candidate")]
        bare = [
            key for key, each in zip(ids, given, strict=True) if not each.keys() & {"title", "text"}
        ]
        stored = {record["id"]: record for record in self.get(bare)}
        if unknown := set(bare) - stored.keys():
            _log.warning("a candidate has no text and is not in the collection: %r", min(unknown))
        filled = [{**stored.get(key, {}), **each} for key, each in zip(ids, given, strict=True)]
        snapshot = self._keeper.state().snapshot
        return rerank_with(snapshot.analyzer, snapshot.model, query, filled, options)

    def summarize(
        self, query: str, k: int = 10, *, words: int | None = None, sentences: int | None = None
    ) -> "Summary":
        """Do as `phil.summarize` for a query's first `k` hits, and favour what answers it."""
        from phil.summaries.summarizing import summarize_hits

        return summarize_hits(self._keeper.state().snapshot, query, k, words, sentences)

    def concepts(
        self,
        text: Text | None = None,
        *,
        graphviz: str | os.PathLike[str] | None = None,
        html: str | os.PathLike[str] | None = None,
    ) -> "list[Concept]":
        """Return the network's concepts, or those of a text. Draw them in the files named."""
        from phil.concepts import drawing, listing

        snapshot, model = self._with_concepts()
        if text is None:
            found = listing.of_network(model)
        else:
            found = listing.of_text(model, snapshot.analyzer, *title_and_text(text))
        if graphviz is not None:
            Path(graphviz).write_text(drawing.graphviz_of(found), encoding="utf-8")
        if html is not None:
            title = self._keeper.name if text is None else "a text"
            Path(html).write_text(drawing.page_of(found, title), encoding="utf-8")
        return found

    def compounds(self, text: Text | None = None) -> list[str]:
        """Return the learned compounds, commonest first, or those that a text is split into."""
        from phil.concepts import listing

        snapshot, model = self._with_concepts()
        if text is None:
            return listing.compounds_of(model)
        return listing.compounds_in(model, snapshot.analyzer, *title_and_text(text))

    def generate(
        self, concept: int | None = None, count: int = 1, *, seed: int = 0
    ) -> "list[Generated]":
        """Make texts by running the network forward from the universal node, or from a concept."""
        from phil.concepts import generating

        check_whole("count", count)
        check_whole("the seed", seed)
        return generating.generate(self._with_concepts()[1], concept, count, seed)

    def compare(self, first: Text, second: Text) -> "Comparison":
        """Return the distance between two texts, records or ids, and what they share."""
        from phil.concepts import distances

        snapshot, model = self._with_concepts()
        ids = [each for each in (first, second) if isinstance(each, str)]
        stored = self._documents_or_ads(ids)
        given = [
            stored.get(each, each) if isinstance(each, str) else each for each in (first, second)
        ]
        one, other = (distances.point_of(model, snapshot.analyzer, each) for each in given)
        return distances.compare(model, one, other, list(stored))

    def similar(self, to: str | Mapping[str, Any], k: int = 10) -> "list[Neighbour]":
        """Return the documents nearest to the one that has an id, or to a record."""
        from phil.concepts import distances

        check_whole("k", k)
        snapshot, model = self._with_concepts()
        record = (
            to if isinstance(to, Mapping) else self._documents_or_ads([to_id(to)]).get(to_id(to))
        )
        if record is None:
            raise InputError(
                f'no document or ad has the id {to!r}; for a text, give --text or {{"text": …}}'
            )
        point = distances.point_of(model, snapshot.analyzer, record)
        return distances.nearest(snapshot, model, point, k, but=record.get("id"))

    def cluster(self, k: int | None = None, *, seed: int = 0) -> "list[Cluster]":
        """Group the documents by concept distance, into `k` clusters or as many as suit them."""
        from phil.concepts.clustering import cluster

        if k is not None:
            check_whole("k", k, least=1)
        check_whole("the seed", seed)
        return cluster(*self._with_concepts(), k, seed)

    def vectorizer(self) -> "ConceptVectorizer":
        """Return a scikit-learn transformer from texts to this collection's concept vectors."""
        from phil.classify import ConceptVectorizer

        snapshot, model = self._with_concepts()
        return ConceptVectorizer(language=snapshot.analyzer.language, network=model).fit([])

    def threads(
        self,
        date_field: str,
        k: int = 10,
        *,
        length: int = 8,
        date_order: str | None = None,
        plot: str | os.PathLike[str] | None = None,
        seed: int = 0,
    ) -> "list[Thread]":
        """Return `k` unlike story lines of `length` documents in time order. Draw them in `plot`.

        `date_order`, "dmy", "mdy" or "ymd", settles dates such as 1/2/2027.
        """
        from phil.threads.finding import find_threads

        snapshot = self._keeper.state().snapshot
        return find_threads(snapshot, date_field, k, length, date_order, plot, seed)

    @overload
    def get(self, ids: str) -> Record | None: ...  # type: ignore[overload-overlap]
    @overload
    def get(self, ids: Iterable[str]) -> list[Record]: ...
    @retried
    def get(self, ids: str | Iterable[str]) -> Record | list[Record] | None:
        """Return one id's document or None, or the documents that exist of several ids."""
        keys = as_ids(ids)
        with self._keeper.reading() as ledger:
            found = ledger.find(keys)
        records = [found[key].record() for key in keys if key in found]
        return next(iter(records), None) if is_one_id(ids) else records

    @retried
    def known(self, ids: str | Iterable[str]) -> set[str]:
        """Return those of some ids that a document has, even a damaged one."""
        with self._keeper.reading() as ledger:
            return set(ledger.find(as_ids(ids)))

    def delete(self, ids: str | Iterable[str]) -> Record:
        """Delete documents. Return how many were deleted, and the ids that were missing."""
        keys = list(dict.fromkeys(as_ids(ids)))
        with self._keeper.writing() as write:
            found = write.delete(keys)
        return {"deleted": len(found), "missing": [key for key in keys if key not in found]}

    def export(self) -> Iterator[Record]:
        """Yield every document of one revision, in the order in which they were written."""
        return self._keeper.records()

    def info(self) -> Record:
        state = self._keeper.state()
        network = state.model.network if state.model else None
        return {
            "collection": self._keeper.name,
            "language": state.analyzer.language,
            "documents": state.snapshot.documents,
            "concepts": network.concepts if network else 0,
            "terms": network.terminals if network else 0,
            "compounds": len(state.model.lexicon.compounds) if state.model else 0,
            "links": len(network.links.columns) if network else 0,
            "ads": self._count_ads(),
            "segments": len(state.parts),
            "revision": state.revision.number,
        }

    def check(self) -> "Findings":
        """Look for damage in the whole store and its derived files, and change nothing."""
        from phil.upkeep.checking import check

        return check(self._keeper)

    def rebuild(self) -> Record:
        """Make the derived files of every collection again, and count what they hold."""
        from phil.upkeep.rebuilding import rebuild

        return rebuild(self._keeper)

    def backup(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> Record:
        """Copy one state of the whole store to a file, and count what that holds."""
        from phil.upkeep.backups import backup

        self._write_impressions()
        return backup(self._keeper, path, overwrite)

    def restore(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> Record:
        """Make the whole store a copy of a backup, and count what it then holds."""
        from phil.upkeep.backups import restore

        self._write_impressions()
        return restore(self._keeper, path, overwrite)

    def eval(
        self,
        folder: str | os.PathLike[str],
        *,
        diversity: float = DIVERSITY,
        mode: str = "hybrid",
        run: str | os.PathLike[str] | None = None,
    ) -> dict[str, float]:
        """Score the judged queries of a folder in BEIR's layout. Write a TREC `run` if asked."""
        from phil.readers import read_test_set

        queries, judgements = read_test_set(Path(folder))
        if not self.get(list({key for judged in judgements.values() for key in judged})):
            raise InputError(f"no document judged in {folder} is in the collection; index them")
        rankings = {}
        for key, text in queries:
            rankings[key] = self.search(text, evaluation.DEPTH, diversity=diversity, mode=mode).ids
            self._keeper.progress("Searching", 1, len(queries))
        if run is not None:
            Path(run).write_text("".join(evaluation.trec_lines(rankings)), encoding="utf-8")
        return evaluation.measure(rankings, judgements)

    def _write_impressions(self) -> None:
        if "ads" in vars(self):
            self.ads.close()

    def _with_ads(self, answer: Answer) -> Answer:
        answer.ads = self.ads.match((answer.corrected and answer.suggestion) or answer.query)
        return answer

    @retried
    def _count_ads(self) -> int:
        from phil.store.market import load_market

        with self._keeper.reading() as ledger:
            market = load_market(ledger)
        return market.ads if market else 0

    def _ad_words(self) -> Snapshot | None:
        return self.ads.words() if self._count_ads() else None

    def _prepare_ads(self) -> None:
        if self._count_ads():
            self.ads.prepare()

    def _documents_or_ads(self, ids: list[str]) -> dict[str, Record]:
        found = {record["id"]: record for record in self.get(ids)}
        if (others := [key for key in ids if key not in found]) and self._count_ads():
            found |= {record["id"]: record for record in self.ads.get(others)}
        return found

    def _with_concepts(self) -> tuple[Snapshot, Model]:
        state = self._keeper.state()
        if not (state.model and state.model.network.concepts):
            raise InputError(
                "the collection has no concepts; "
                "`phil learn` finds some once a few dozen documents share words"
            )
        return state.snapshot, state.model


def _checked_queries(queries: Iterable[str]) -> list[str]:
    texts = list(as_records(queries, "query"))
    for query in texts:
        check_query(query)
    return texts
