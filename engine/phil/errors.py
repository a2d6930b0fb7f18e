"""The errors that Phil raises on purpose. Each message names the cause and what to do next."""


class PhilError(Exception):
    """Something the user can put right."""


class InputError(PhilError, ValueError):
    """A document, file or argument cannot be used as given."""


class StoreError(PhilError):
    """The store cannot be opened, read or written."""


class NoStoreError(StoreError):
    """The store or the collection has not been made yet."""
