"""An invitation's code: making one, reading one as it was typed, and the form that is stored."""

import hmac
import re
from unicodedata import normalize

from awen_core.refusals import InvalidInput

ALPHABET = "0123456789ACDEFGHJKMNPQRTVWXY"
"""Crockford's base 32, less the three letters that handwriting confuses with 8, 5 and 2."""
LENGTH = 10

_IN_A_LINK = re.compile(r"[#&]INVITE=([^&\s]*)")
_LOOK_ALIKES = str.maketrans("OILBSZU", "011852V")


def derive_code(issuer: str, salt: str) -> str:
    """The same issuer's secret and salt give the same code, so a retry needs none to be stored."""
    number = int.from_bytes(hmac.digest(issuer.encode(), f"invitation {salt}".encode(), "sha256"))
    base = len(ALPHABET)
    return "".join(ALPHABET[number // base**place % base] for place in range(LENGTH))


def written(code: str) -> str:
    return f"{code[: LENGTH // 2]}-{code[LENGTH // 2 :]}"


def read_code(typed: str) -> str:
    """From a code in any case, with any spaces and punctuation, or from a whole link."""
    text = normalize("NFKC", typed).upper()
    in_link = _IN_A_LINK.search(text)
    code = "".join(filter(str.isalnum, in_link[1] if in_link else text)).translate(_LOOK_ALIKES)
    if not code.isascii():
        raise InvalidInput("A code has only digits and the letters A to Z.")
    if len(code) != LENGTH:
        raise InvalidInput(f"A code has {LENGTH} letters and digits, and this has {len(code)}.")
    return code


def digest_of(code: str, admin_key: str) -> str:
    """Every code could be tried against a plain hash, so it takes a key that no database holds."""
    return hmac.digest(admin_key.encode(), f"code {code}".encode(), "sha256").hex()
