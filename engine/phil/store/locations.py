"""What a user's name for a store means. No message repeats it, since it may hold a password."""

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote

from sqlalchemy import exc, make_url

from phil.errors import StoreError

Settings = dict[str, str]  # libpq's

_URL = re.compile(r"([a-z][a-z0-9]*)(?:\+\w+)?://(.*)", re.IGNORECASE | re.DOTALL)
_PAIRS = re.compile(
    r"\s*(host|hostaddr|port|dbname|user|passfile|service|options|ssl\w+)\s*=", re.I
)
_PASSWORD = re.compile(r"(password|pwd)\s*=", re.IGNORECASE)
_MISTYPED = re.compile(
    r".*://|.*postgres(ql)?(\+\w+)?:/|\W*postgres\w*(:|//)|(?![/\\.~]|[a-z]:[/\\]).*:.*@",
    re.IGNORECASE | re.DOTALL,
)
_MALFORMED = (
    "the store's address is not of the form postgresql://user:password@host:port/name; "
    "percent-encode any marks in its parts, or start with ./ if it is a file"
)


def locate(location: str | os.PathLike[str]) -> Path | Settings:
    """Return a file's real path, or the settings of a connection to Postgres."""
    text = os.fspath(location)
    if text in ("", ":memory:") or "\0" in text:
        raise StoreError("a store is a file or a Postgres URL; give a path such as phil.db")
    if url := _URL.fullmatch(text.strip()):
        return _of_url(url[1].lower(), url[2])
    if not os.path.lexists(text):
        if _PAIRS.match(text) or _PASSWORD.search(text):
            return _parsed(text)
        if _MISTYPED.match(text):
            raise StoreError(_MALFORMED)
    return Path(os.path.realpath(os.path.expanduser(text)))  # noqa: PTH111 (Path's can raise)


def name_of(settings: Settings) -> str:
    """Return a URL that tells a person which database is meant."""
    user, host, port, name = (settings.get(key, "") for key in ("user", "host", "port", "dbname"))
    place = f"{host}{port and ':'}{port}"
    if host.startswith("/") or "," in place:
        return f"postgresql://{user}{user and '@'}/{name}?host={host}{port and '&port='}{port}"
    return f"postgresql://{user}{user and '@'}{place}/{name}"


def _of_url(scheme: str, rest: str) -> Path | Settings:
    if scheme == "sqlite":
        try:
            return locate(make_url(f"sqlite://{rest}").database or "")
        except (exc.ArgumentError, ValueError):
            raise StoreError("a SQLite URL is of the form sqlite:///path") from None
    if scheme not in ("postgres", "postgresql"):
        raise StoreError(f"Phil cannot store in {scheme}; use a file or a Postgres URL")
    # libpq would take the end of a password with a bare @ or / for a host, and then show it.
    head, *query = re.split(r"\?(?=\w+=)", rest, maxsplit=1)
    if login := re.fullmatch(r"([^:/]*)(?::(.*))?@(.*)", head, re.DOTALL):
        if re.search("@.*/", login[2] or ""):  # either @ may be the one before the host
            raise StoreError(_MALFORMED)
        parts = (quote(unquote(part), safe="") for part in login.groups()[:2] if part is not None)
        head = f"{':'.join(parts)}@{login[3]}"
    tail = "".join(f"?{pairs.replace('@', '%40')}" for pairs in query)
    return _parsed(f"postgresql://{head}{tail}")


def _parsed(address: str) -> Settings:
    try:
        from psycopg import Error, conninfo
    except ImportError:
        advice = 'in Phil\'s folder, run: pip install ".[postgres]"'
        raise StoreError(f"Postgres needs Phil's extra `postgres`; {advice}") from None
    try:
        settings = {key: str(value) for key, value in conninfo.conninfo_to_dict(address).items()}
    except (Error, UnicodeError):
        settings = None
    # A slip of punctuation moves a password into another setting, which errors would show.
    if (
        settings is None
        or not re.fullmatch(r"[\d,]*", settings.get("port", ""))
        or re.search(r"(^|,)[^/@,][^,]*@", settings.get("host", ""))
        or re.search(":.*@", settings.get("dbname", ""))
        or any(map(_PASSWORD.search, (v for k, v in settings.items() if "password" not in k)))
    ):
        raise StoreError(_MALFORMED)
    return settings
