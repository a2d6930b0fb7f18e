"""Summaries of reviews and of news, beside sumy's LexRank."""

import argparse
import gzip
import json
import re
import sys
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words

import phil
from measuring import (
    PHIL,
    load_documents,
    one_by_one,
    peak_gigabytes,
    print_table,
    race,
    run,
    scratch,
    use_threads,
)
from phil.summaries.pieces import pieces_of

STORIES, REFERENCES, NEWS_WORDS = 10, 4, 100


class Topic(NamedTuple):
    documents: list[dict]
    sentences: list[str]  # for LexRank, whose own splitter needs a download
    references: list[str]


def load_reviews(data):
    with gzip.open(data / "summaries/opinosis/topics.jsonl.gz") as lines:
        topics = [json.loads(line) for line in lines]
    return [
        Topic([{"id": "-", "text": "\n".join(lines)}], lines, references)
        for lines, references in ((each["sentences"], each["references"]) for each in topics)
    ]


def load_news(data):
    """Return groups of ten stories on one subject, with the openings of four more as references."""
    stories = [
        each
        for each in load_documents(data / "news/reuters21578/corpus.jsonl.gz")
        if len(re.findall(r"\b[a-z]+\b", each["text"])) >= 1.5 * NEWS_WORDS
    ]
    texts = [each["text"] for each in stories]
    words = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts)
    passages = CountVectorizer(ngram_range=(5, 5), binary=True).fit_transform(texts)
    dates = np.array([datetime.fromisoformat(each["date"]) for each in stories])
    free, topics = np.ones(len(stories), bool), []
    for seed in range(len(stories)):
        cosines = (words @ words[seed].toarray()[0]) * free * free[seed]
        near = [at for at in np.argsort(-cosines)[:40] if cosines[at] > 0.17]
        near = [at for at in near if abs(dates[at] - dates[seed]) <= timedelta(days=10)]
        group = _without_copies(near, passages)[: STORIES + REFERENCES]
        if len(group) == STORIES + REFERENCES:
            free[near] = False
            held_out = group[1 : 2 * REFERENCES : 2]
            given = [stories[at] for at in sorted(set(group) - set(held_out))]
            sentences = [one.text for each in given for one in pieces_of(each["text"], "english")]
            openings = [" ".join(texts[at].split()[:NEWS_WORDS]) for at in held_out]
            topics.append(Topic(given, sentences, openings))
    return topics


def _without_copies(stories, passages):
    """Leave out a story that has a tenth of an earlier one's passages, as an update does."""
    shared, kept = (passages[stories] @ passages[stories].T).toarray(), []
    for at in range(len(stories)):
        if all(
            shared[at, other] < min(shared[at, at], shared[other, other]) / 10 for other in kept
        ):
            kept.append(at)
    return [stories[at] for at in kept]


class Words:
    """Stands in for sumy's tokenizer, keeping the same words in less time."""

    to_words = re.compile(r"[^\W\d_](?:[^\W\d_]|['-])*").findall


class LexRank(LexRankSummarizer):
    def ranking(self, topic):
        sentences = [Sentence(text, Words) for text in topic.sentences]
        return self(ObjectDocumentModel([Paragraph(sentences)]), len(sentences))

    def _get_best_sentences(self, sentences, count, ratings):
        """Return them best first, so that a budget of words can be filled."""
        return [str(each) for each in sorted(sentences, key=ratings.get, reverse=True)]


def lexranks():
    stemmed = LexRank(Stemmer("english"))
    stemmed.stop_words = get_stop_words("english")
    return {"LexRank, stems and stop words": stemmed, "LexRank, neither": LexRank()}


def within(topic, ranking, words=sys.maxsize, sentences=None):
    """Take each sentence that still fits, and put them in the order of the text."""
    chosen = []
    for sentence in ranking:
        if len(sentence.split()) <= words:
            chosen.append(sentence)
            words -= len(sentence.split())
    return " ".join(sorted(chosen[:sentences], key=[*map(str.strip, topic.sentences)].index))


def rouge(topics, summaries):
    """Return ROUGE-2 recall and F with stems, then without: means over references and topics."""
    figures = []
    for scorer in (RougeScorer(["rouge2"], use_stemmer=stems) for stems in (True, False)):
        scores = [
            np.mean([scorer.score(each, summary)["rouge2"][1:] for each in topic.references], 0)
            for topic, summary in zip(topics, summaries, strict=True)
        ]
        figures += [f"{mean:.4f}" for mean in np.mean(scores, 0)]
    return figures


def quality(name, topics, budgets):
    rankings = {peer: [*map(each.ranking, topics)] for peer, each in lexranks().items()}
    for budget in budgets:
        summaries = {"Phil": [phil.summarize(each.documents, **budget).text for each in topics]}
        for peer, ranked in rankings.items():
            summaries[peer] = [within(*pair, **budget) for pair in zip(topics, ranked, strict=True)]
        limit = ", ".join(f"{count} {unit}" for unit, count in budget.items())
        for system, texts in summaries.items():
            words = round(np.mean([len(text.split()) for text in texts]))
            yield [name, limit, system, *rouge(topics, texts), words]


def speed(name, topics):
    """Phil starts from the documents, and LexRank from sentences that are already split."""
    rivals = {"Phil": phil.summarize} | {peer: each.ranking for peer, each in lexranks().items()}
    inputs = dict.fromkeys(rivals, topics) | {"Phil": [each.documents for each in topics]}
    seconds = race({each: one_by_one(rivals[each], inputs[each]) for each in rivals}, rounds=3)
    for system, taken in seconds.items():
        yield [name, system, f"{1000 * taken / len(topics):.1f}", f"{taken / seconds['Phil']:.0f}"]


def command(data, review):
    with scratch() as folder:
        (folder / "review.txt").write_text(review.documents[0]["text"], "utf-8")
        for path in (folder / "review.txt", data / "news/reuters21578/corpus.jsonl.gz"):
            megabytes = sum(len(each.text) for each in phil.read_documents(path)) / 1e6
            [seconds] = race({"Phil": partial(run, PHIL, "summarize", path)}, rounds=3).values()
            yield [path.name, megabytes, seconds, peak_gigabytes(PHIL, "summarize", path)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds summaries/opinosis and news/reuters21578")
    data = parser.parse_args().data
    use_threads(1)
    reviews, news = load_reviews(data), load_news(data)
    print(f"{len(reviews)} topics of reviews and {len(news)} of news\n")
    budgets = [{"sentences": 2}, {"words": 15}, {"words": 25}, {"words": 50}]
    print_table(
        ["Set", "Budget", "System", "Recall", "F", "Unstemmed recall", "Unstemmed F", "Words"],
        [*quality("Opinosis", reviews, budgets), *quality("News", news, [{"words": NEWS_WORDS}])],
    )
    print_table(
        ["Set", "System", "ms a topic", "Times Phil's"],
        [*speed("Opinosis", reviews), *speed("News", news)],
    )
    print_table(["The command, on", "MB of text", "Seconds", "Peak GB"], command(data, reviews[0]))


if __name__ == "__main__":
    main()
