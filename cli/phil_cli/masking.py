"""Hides the password of a store's address that was given in the wrong place, as without --db.

Messages about a stray argument or a missing file repeat what was typed.
"""

import io
import re
import sys

_PASSWORDS = re.compile(r"postgres[\w+]*:/+[^:/]*(:.+@)|(password=[^&\s]+)", re.IGNORECASE)


class _Masked(io.TextIOWrapper):
    secrets: list[str]

    def write(self, text: str) -> int:
        for secret in self.secrets:
            text = str.replace(text, secret, ":***@" if secret[0] == ":" else "password=***")
        return super().write(text)


def mask_passwords() -> None:
    found = (match for argument in sys.argv for match in _PASSWORDS.finditer(argument))
    if (secrets := [match[1] or match[2] for match in found]) and (plain := sys.stderr):
        masked = _Masked(plain.buffer, plain.encoding, plain.errors, line_buffering=True)
        masked.secrets, sys.stderr = secrets, masked
