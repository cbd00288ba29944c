"""The rule by which a typed name finds its spellings. The books' `names.js` follows it too."""

import re
import unicodedata
from collections import Counter

from sigmaconv.model.text import folded

_APOSTROPHE = re.compile("['’‘`´]")
_BRACKETS = re.compile(r"[(\[][^)\]]*")  # Sigma's limit on a name often cuts off the closing one.
_SPELT_OUT_ACCENT = re.compile("(?<=a)[ae]+|(?<=[ou])e+")  # As in Haakon, Joerg and Huebner.


def words_of(name: str) -> list[str]:
    """Return a name's words in plain letters, and an initial with a stop: `hubner`, `r.`."""
    name = _APOSTROPHE.sub("", unicodedata.normalize("NFC", name))
    return [
        _SPELT_OUT_ACCENT.sub("", _APOSTROPHE.sub("", folded(word)))
        + ("." if len(word) == 1 and word.lower() != word.upper() else "")
        for word in re.findall(r"(?:[^\W_][\u0300-\u036f]*)+", name) or name.split()
    ]


def finds(typed: list[str], whole_words: bool, spelling: str) -> bool:
    """Return whether the words of a typed name find `spelling`."""
    stored = _joined(words_of(spelling), typed)
    if len(typed) == 1:
        stored += words_of(_APOSTROPHE.sub(" ", spelling))  # Kelly finds O'Kelly.
        start = typed[0].rstrip(".")
        return typed[0] in stored if whole_words else any(w.startswith(start) for w in stored)
    typed = _joined(typed, stored)
    if all(map(_is_initial, set(typed) & set(stored))):
        return typed == stored  # Initials alone find only themselves, such as N.N.
    missing = Counter(typed) - Counter(stored)
    if whole_words or not missing:
        return not missing
    left = _joined(words_of(_BRACKETS.sub(" ", spelling)), typed)
    left = list((Counter(left) - Counter(typed)).elements())
    for word in missing.elements():
        if not (partners := [w for w in left if _shortens(w, word) or _shortens(word, w)]):
            return False
        left.remove(partners[0])
    return all(map(_is_initial, missing)) or all(map(_is_initial, left))


def _is_initial(word: str) -> bool:
    return word.endswith(".")


def _shortens(initial: str, word: str) -> bool:
    return _is_initial(initial) and word.startswith(initial[:-1])


def _joined(words: list[str], others: list[str]) -> list[str]:
    """Join the words that `others` has as one, such as De Firmian or M. N."""
    for start, end in ((at, at + size) for at in range(len(words)) for size in (2, 3)):
        run = words[start:end]
        if len(run) > 1 and (one := "".join(run).replace(".", "")) in others:
            # Petrov A is not Petrova, and Kaplun L I is not Li.
            may_be_initials = _is_initial(run[0]) and (len(others) > 1 or run == words)
            if may_be_initials or not _is_initial(run[-1]):
                return [*words[:start], one, *_joined(words[end:], others)]
    return words
