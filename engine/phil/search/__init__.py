"""From a query to an answer: retrieve, fuse, find the meanings, and deal out the places."""
