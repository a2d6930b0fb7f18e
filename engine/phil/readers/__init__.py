"""Reads documents, queries and judgements from files, folders and standard input."""

from phil.readers.judgements import read_judgements, read_test_set
from phil.readers.paths import read_documents
from phil.readers.queries import Query, Request, read_queries, read_requests
from phil.readers.records import read_records
from phil.readers.texts import read_texts

__all__ = [
    "Query",
    "Request",
    "read_documents",
    "read_judgements",
    "read_queries",
    "read_records",
    "read_requests",
    "read_test_set",
    "read_texts",
]
