"""Click tokens: all that a click needs, signed, so that showing an ad reserves nothing."""

import hmac
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from hashlib import blake2b

from msgspec import Struct, msgpack

from phil.errors import InputError

_SIGNATURE_BYTES = 16


class Ticket(Struct, array_like=True, gc=False):
    nonce: bytes
    expires: float
    ad: int
    campaign: int
    keyword: int  # its number, or 0
    price: int
    term: str


def sign(ticket: Ticket, secret: str) -> str:
    """Return a token that is safe in a URL. It starts with a letter, so is no command's option."""
    return _token(msgpack.encode(ticket), secret)


def verify(token: str, secret: str) -> Ticket:
    with suppress(ValueError, TypeError):
        payload = urlsafe_b64decode(token + "==")[:-_SIGNATURE_BYTES]
        if secret and hmac.compare_digest(token, _token(payload, secret)):
            return msgpack.decode(payload, type=Ticket)
    raise InputError("that is no click token of this collection; give one whole, as it was issued")


def _token(payload: bytes, secret: str) -> str:
    signature = blake2b(payload, key=secret.encode(), digest_size=_SIGNATURE_BYTES).digest()
    return urlsafe_b64encode(payload + signature).rstrip(b"=").decode()
