"""What differs by language. To add a language, add a row."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from kibitz_engines import BadOptions

UNDETERMINED = "und"
"""BCP 47's tag for a language that nobody has named."""
LONGEST_TAG = 35


class Language(NamedTuple):
    keyboard: str = ""
    """The rows of keys, with a space between rows. It also says which accents matter: a letter that has no key here
    counts as the letter without its accents. With no keyboard every accent matters, and players use their device's."""
    same: Mapping[str, str] = {}
    """Letters that count as another letter, or are spelled as two."""
    dotless_i: bool = False
    """The capital of i is İ, and that of ı is I."""
    bare_capitals: bool = False
    """Capitals are written without the stress accent."""


LANGUAGES = {
    "ar": Language("ضصثقفغعهخحجد شسيبلاتنمكطذ ئءؤرىةوزظ", same={"ٱ": "ا"}),
    "az": Language(dotless_i=True),
    "de": Language("qwertzuiopü asdfghjklöä yxcvbnmß"),
    "el": Language("ερτυθιοπ ασδφγηξκλ ζχψωβνμ", bare_capitals=True),
    "en": Language("qwertyuiop asdfghjkl zxcvbnm"),
    "es": Language("qwertyuiop asdfghjklñ zxcvbnm"),
    "fr": Language("azertyuiop qsdfghjklm wxcvbn", same={"œ": "oe", "æ": "ae"}),
    "he": Language("קראטוןםפ שדגכעיחלךף זסבהנמצתץ", same={"ך": "כ", "ם": "מ", "ן": "נ", "ף": "פ", "ץ": "צ"}),
    "hi": Language(),
    "it": Language("qwertyuiop asdfghjkl zxcvbnm"),
    "ko": Language(),
    "pl": Language("ąćęłńóśźż qwertyuiop asdfghjkl zxcvbnm"),
    "pt": Language("qwertyuiop asdfghjkl zxcvbnm"),
    "ru": Language("йцукенгшщзхъ фывапролджэё ячсмитьбю", same={"ё": "е"}),
    "tr": Language("qwertyuıopğü asdfghjklşi zxcvbnmöç", dotless_i=True),
}


def checked_tag(text: str) -> str:
    """The tag as BCP 47 writes it, so that `PT_br` gives `pt-BR`."""
    tag = text.strip().lower().replace("_", "-")
    if len(tag) > LONGEST_TAG or not re.fullmatch(r"([a-z]{2,3}|x(?=-))(-[a-z0-9]{1,8})*", tag):
        raise BadOptions("A language is given by its BCP 47 tag, such as es for Spanish or pt-BR.")
    first, *rest = tag.split("-")
    return "-".join([first, *({2: part.upper(), 4: part.title()}.get(len(part), part) for part in rest)])


def without_region(tag: str) -> str:
    return tag.partition("-")[0]


def language_of(tag: str) -> Language:
    return LANGUAGES.get(without_region(tag), Language())
