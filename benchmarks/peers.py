"""The engines that Phil is measured against, each set up to be as fast as it can be."""

import re

import bm25s
import faiss
import numpy as np
import onnxruntime
import pyversity
import Stemmer
import tantivy
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from phil.text.languages import STOP_WORDS


def text_of(document):
    return f"{document.get('title', '')} {document['text']}"


class Tantivy:
    """Gets Phil's stop list, keeps no positions, and counts no matches: all in its favour."""

    def __init__(self, documents, folder, threads):
        schema = tantivy.SchemaBuilder()
        schema.add_text_field("id", stored=True, tokenizer_name="raw", index_option="basic")
        schema.add_text_field("body", stored=True, tokenizer_name="english", index_option="freq")
        analyzer = (
            tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
            .filter(tantivy.Filter.lowercase())
            .filter(tantivy.Filter.custom_stopword(STOP_WORDS["english"].split()))
            .filter(tantivy.Filter.stemmer("english"))
        )
        self.index = tantivy.Index(schema.build(), str(folder))
        self.index.register_tokenizer("english", analyzer.build())
        writer = self.index.writer(256_000_000 * threads, threads)
        for document in documents:
            writer.add_document(tantivy.Document(id=document["id"], body=text_of(document)))
        writer.commit()
        writer.wait_merging_threads()
        self.index.reload()
        self.searcher = self.index.searcher()

    @staticmethod
    def plain(query):
        """Remove query syntax. This is done before the clock starts."""
        return " ".join(re.findall(r"\w+", query.lower()))

    def search(self, query, k=10):
        try:
            parsed = self.index.parse_query(query, ["body"])
        except ValueError:  # it has only stop words
            return []
        return self.searcher.search(parsed, k, count=False).hits


class Bm25s:
    def __init__(self, documents, folder=None, backend="numba"):
        self.ids = [document["id"] for document in documents]
        self.stemmer = Stemmer.Stemmer("english")
        self.retriever = bm25s.BM25(backend=backend)
        tokens = self._tokens([text_of(document) for document in documents], return_ids=True)
        self.retriever.index(tokens, show_progress=False)
        if folder:
            self.retriever.save(folder, corpus=documents, show_progress=False)

    def search_many(self, queries, k=10):
        """Return the rows and the scores of each query's best documents."""
        tokens = [each or [""] for each in self._tokens(queries, return_ids=False)]
        return self.retriever.retrieve(tokens, k=k, show_progress=False, n_threads=1)

    def scores(self, query):
        """Return every document's score."""
        tokens = self.retriever.get_tokens_ids(self._tokens([query], return_ids=False)[0])
        return self.retriever.get_scores_from_ids(tokens)

    def _tokens(self, texts, return_ids):
        return bm25s.tokenize(
            texts, stopwords="en", stemmer=self.stemmer, return_ids=return_ids, show_progress=False
        )


class MiniLM:
    """all-MiniLM-L6-v2 with 8-bit weights, which is twice as fast as the plain model."""

    def __init__(self, threads):
        repository = "Xenova/all-MiniLM-L6-v2"
        self.tokenizer = Tokenizer.from_file(hf_hub_download(repository, "tokenizer.json"))
        self.tokenizer.enable_truncation(256)
        self.tokenizer.enable_padding()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        model = hf_hub_download(repository, "onnx/model_quantized.onnx")
        self.session = onnxruntime.InferenceSession(model, options)

    def encode(self, texts):
        """Encode texts of like length together, so that little is padding."""
        order = np.argsort([len(text) for text in texts])
        vectors = np.empty((len(texts), 384), np.float32)
        for start in range(0, len(texts), 16):
            some = order[start : start + 16]
            vectors[some] = self.encode_batch([texts[row] for row in some])
        return vectors

    def encode_batch(self, texts):
        encoded = self.tokenizer.encode_batch(texts)
        ids = np.array([each.ids for each in encoded])
        mask = np.array([each.attention_mask for each in encoded])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        sums = (self.session.run(None, inputs)[0] * mask[..., None].astype(np.float32)).sum(axis=1)
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)


class GluedStack:
    """bm25s and MiniLM in an HNSW index, fused by reciprocal rank, then pyversity's DPP."""

    def __init__(self, documents, vectors):
        self.keyword, self.encoder, self.vectors = Bm25s(documents), MiniLM(threads=1), vectors
        self.index = faiss.IndexHNSWFlat(vectors.shape[1], 16, faiss.METRIC_INNER_PRODUCT)
        self.index.add(vectors)
        self.index.hnsw.efSearch = 100

    def fused(self, query):
        """Return the best hundred rows, and their scores."""
        by_keyword = self.keyword.search_many([query], 100)[0][0]
        by_vector = self.index.search(self.encoder.encode_batch([query]), 100)[1][0]
        fused = {}
        for ranking in (by_keyword, by_vector):
            for rank, row in enumerate(ranking.tolist()):
                fused[row] = fused.get(row, 0) + 1 / (60 + rank)
        rows = sorted(fused, key=fused.get, reverse=True)[:100]
        return rows, np.array([fused[row] for row in rows])

    def search(self, query, k=10):
        rows, scores = self.fused(query)
        chosen = pyversity.diversify(self.vectors[rows], scores, k, strategy="dpp").indices
        return [self.keyword.ids[rows[place]] for place in chosen]
