"""The share code: an answer in Base64. It hides the word from a glance, and is not encryption."""

import base64
import re

from kibitz_engines import BadOptions

# A query string turns `+` into a space.
_TO_STANDARD = str.maketrans(" -_", "++/")


def encode_answer(answer: str) -> str:
    return base64.b64encode(answer.encode()).decode()


def decode_answer(code: str) -> str:
    """Takes a code with or without padding, URL-safe or not."""
    # A trailing space may be a `+`, so it counts as blank only after the padding.
    digits = re.sub(r"==?\s*\Z", "", code.lstrip().rstrip("\r\n")).translate(_TO_STANDARD)
    try:
        return base64.b64decode(digits + "=" * (-len(digits) % 4), validate=True).decode()
    except ValueError:
        raise BadOptions("`code` is not a word in Base64. Was the link cut short?") from None
