"""What each term and each sentence is worth to a summary.

People's summaries use the pairs of words that their sources repeat, above all in several documents
and early in them. The constants lie on a plateau of ROUGE-2 on the reviews and the news of
`benchmarks/summaries.py`.
"""

import re

import numpy as np

from phil.arrays import Floats, Ints
from phil.sparse import row_sums, summed
from phil.summaries.sources import Sentences
from phil.summaries.terms import Terms

_LEAD = 2.0  # a use in a document's nth sentence counts 1 + this / n
_OWN_USE = 0.99  # of a term's support; nearly 1, as a sentence is no evidence for itself
_CONSENSUS = 1.25  # the power of its support that a term is worth
_LONE_WORD = 0.1  # against a pair
_FLAWED = 0.75  # what is left of a sentence's worth after each flaw

# What makes a sentence read badly away from its text. The words are English ones.
_FLAWS = [
    re.compile(r"^(?:He|She|They|It|His|Her|Their|Th(?:is|at|ese|ose)|But|And|However|Also)\b"),
    re.compile(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur)\b"),
    re.compile(r'["“”„«»]|``|\'\''),
    re.compile(r"^[a-z,;:)]"),
]


def worth_of_terms(sentences: Sentences, terms: Terms) -> Floats:
    rows, width = terms.rows.row_of_each(), len(terms.keys)
    uses = (1 + _LEAD / (1 + sentences.places)).astype(np.float32)[rows]
    documents = sentences.documents.astype(np.uint32)[rows]
    by_document = summed(documents, terms.rows.columns, uses, len(sentences.ids), width)
    # By the root, two documents that agree count for more than one that repeats itself.
    support = np.bincount(by_document.columns, np.sqrt(by_document.values), width)
    worth: Floats = (support - _OWN_USE) ** _CONSENSUS * np.where(terms.is_pair, 1, _LONE_WORD)
    return worth.astype(np.float32)


def sums_over(terms: Terms, values: Floats) -> Floats:
    """Return each sentence's sum of a value for each of its terms, however often it has them."""
    return row_sums(terms.rows._replace(values=values[terms.rows.columns]))


def fluency_of(sentences: Sentences, chosen: Ints) -> Floats:
    texts = [sentences.texts[at] for at in chosen.tolist()]
    flaws = [sum(bool(flaw.search(text)) for flaw in _FLAWS) for text in texts]
    return np.asarray(_FLAWED ** np.array(flaws))
