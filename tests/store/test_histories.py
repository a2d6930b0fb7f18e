"""Random histories of a store, against a plain dictionary."""

import shutil
from itertools import count

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

import phil
from phil import kernels
from phil.upkeep import state
from samples import made_word

WORDS = [made_word(number) for number in range(3)]
ids, users = st.integers(0, 30).map(str), st.integers(0, 1)


class History(RuleBasedStateMachine):
    """Two objects share a collection. Small segments make most writes merge."""

    def __init__(self, store, name):
        super().__init__()
        self.place, self.held, self.last = (store, name), {}, 0
        self.users = [phil.open(*self.place), phil.open(*self.place)]
        self.users[0].index([])

    def acting(self, user):
        self.last = user
        return self.users[user]

    @rule(user=users, given=st.lists(st.tuples(ids, st.sampled_from(WORDS)), max_size=40))
    def index(self, user, given):
        documents = [{"id": key, "title": word, "text": "item"} for key, word in given]
        counts = self.acting(user).index(documents, learn=False)
        assert counts["added"] == len(dict(given).keys() - self.held.keys())
        self.held |= dict(given)

    @rule(user=users, keys=st.sets(ids))
    def delete(self, user, keys):
        assert self.acting(user).delete(keys)["deleted"] == len(keys & self.held.keys())
        self.held = {key: word for key, word in self.held.items() if key not in keys}

    @rule(user=users)
    def learn(self, user):
        if self.held:
            self.acting(user).learn(3)

    @rule(user=users)
    def rebuild(self, user):
        self.acting(user).rebuild()

    @rule(user=users, without_files=st.booleans())
    def reopen(self, user, without_files):
        if without_files:
            shutil.rmtree(self.users[self.last]._keeper.database.derived, ignore_errors=True)
        self.users[user].close()
        self.users[user] = phil.open(*self.place)
        self.last = user

    @invariant()
    def agrees(self):
        user = self.users[self.last]
        assert {each["id"]: each["title"] for each in user.export()} == self.held
        assert {hit.id: hit.title for hit in user.search("item", 99)} == self.held
        for word in WORDS:
            found = user.search(word, 99, mode="keyword", diversity=0).ids
            assert sorted(found) == sorted(key for key in self.held if self.held[key] == word)

    def teardown(self):
        for user in self.users:
            user.close()


def test_random_histories_agree_with_a_dictionary(store, monkeypatch):
    monkeypatch.setattr(state, "SEGMENT_BYTES", 400)
    monkeypatch.setattr(kernels, "_BATCH_BYTES", 150)
    names = map(str, count())
    limits = settings(max_examples=4, stateful_step_count=20, suppress_health_check=[*HealthCheck])
    run_state_machine_as_test(lambda: History(store, next(names)), settings=limits)
    with phil.open(store) as collection:
        assert collection.check().problems == []
