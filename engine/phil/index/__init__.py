"""What is derived from the store for searching: postings, concept vectors and FAISS."""
