"""Made-up ads for tests."""


def ad(key, title="Running shoes", **more):
    """Return a flat row. Unless told otherwise, each ad has an advertiser to itself."""
    return {"id": key, "title": title, "advertiser": key, "campaign": "main", "bid": 1, **more}


def shown(collection, query, k=10):
    return collection.ads.match(query, k, preview=True).ids
