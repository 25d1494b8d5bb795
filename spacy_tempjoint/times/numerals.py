"""Numbers in words, rewritten as digits so that the grammar has one spelling to read."""

import re

from .lexicon import CARDINALS, MONTHS, ORDINALS, TENS

_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
_PIECE = re.compile(r"[a-z]+|\d+|[^a-z\d]")
_PHRASES = (
    (re.compile(r"(?<=\d)(?<!:\d\d),(?=\d{3}\b)"), ""),
    (re.compile(r"(?:[a-z]+[ -])+?\((\d+)\)"), r"\1"),  # "thirty (30) days"
    (re.compile(r"(?<=\d{4})[:_](?=\d\d:\d\d)"), " "),
    (re.compile(r"\bhalf a dozen"), "6"),
    (re.compile(r"\ba (?=dozen|hundred|thousand|million|billion)"), ""),
    (re.compile(r"(?<=hundred) and(?! a)|(?<=thousand) and(?! a)"), ""),
    (re.compile(r"(?<=teen) oh(?= )"), " hundred"),
    (re.compile(r" ?½"), " 1/2"),
)
_DECADES = {word[:-1] + "ies": f"{CARDINALS[word]}s" for word in TENS}
_AFTER_A_SECOND = ("", "ago", "later", "earlier", "long", "or", "and", "after", "before")


def to_digits(text: str) -> str:
    """Rewrite "twenty-first of may nineteen ninety" as "21th of may 1990"."""
    for pattern, replacement in _PHRASES:
        text = pattern.sub(replacement, text)
    pieces = _PIECE.findall(text)
    written = []
    i = 0
    while i < len(pieces):
        number, j = _read_number(pieces, i)
        written.append(number or _DECADES.get(pieces[i], pieces[i]))
        i = max(j, i + 1)
    return "".join(written)


def _read_number(pieces: list[str], start: int) -> tuple[str, int]:
    """The number that starts here, and where it ends. Words and separators alternate."""
    total = group = 0
    end = start
    for i in range(start, len(pieces), 2):
        word = pieces[i]
        if i > start and pieces[i - 1] not in " -":
            break
        size = CARDINALS.get(word, ORDINALS.get(word))
        if word in _SCALES:
            group = (group or 1) * _SCALES[word]
            if _SCALES[word] >= 1000:
                total, group = total + group, 0
        elif size is None or (word == "second" and _is_unit(pieces, i)):
            break
        elif group % 100 == 0 or (group % 100 >= 20 and group % 10 == 0 and size < 10):
            group += size
        elif 13 <= group <= 20 and size >= 10 and word in CARDINALS:
            group = group * 100 + size
        else:
            break
        end = i + 1
        if word in ORDINALS:
            return f"{total + group}th", end
    return (str(total + group) if end > start else ""), end


def _is_unit(pieces: list[str], i: int) -> bool:
    before = pieces[i - 2] if i >= 2 else ""
    after = pieces[i + 2] if i + 2 < len(pieces) else ""
    if before in MONTHS or before in ("the", "twenty"):
        return False
    return after in _AFTER_A_SECOND
