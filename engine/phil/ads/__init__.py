"""Sponsored results: matching ads to queries, pricing them, and keeping the books."""
