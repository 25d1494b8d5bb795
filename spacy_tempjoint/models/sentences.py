"""Sentence boundaries from the text alone, so that results do not depend on the host pipeline."""

import re
from collections.abc import Iterator
from itertools import pairwise

_LEADING_ABBREVIATIONS = (
    "mr|mrs|ms|dr|prof|sen|rep|gov|gen|col|lt|sgt|capt|cmdr|maj|adm|rev|hon|st|mt|ft|messrs|v|vs"
    "|e\\.g|i\\.e|cf|ca|approx|fig|vol|pp|ref|tel|ext|pt|jan|feb|mar|apr|jun|jul|aug|sep|sept"
    "|oct|nov|dec|mon|tue|tues|thu|thur|thurs|fri|inc|corp|co|ltd|bros|jr|sr|etc|dept|ave|rd"
    "|calif|fla|mass|conn|pa|va|ga|mich|minn|colo|ariz|tenn|md|[a-z]"
)
_ABBREVIATION = re.compile(rf"(?<![\w'’])(?:{_LEADING_ABBREVIATIONS})$", re.IGNORECASE)
_ABBREVIATION_BEFORE_NUMBER = re.compile(r"\b(?:nos?|art|sec|para|op)$", re.IGNORECASE)
_ABBREVIATED_WEEKDAY = re.compile(r"\b(?:Wed|Sat|Sun)$")
_ITEM_NUMBER = re.compile(r"(?:\A|\n)[ \t]*\d{1,3}$")
_OPENER = re.compile(
    r"[\"“`']*(?:The|A|An|He|She|It|They|We|I|But|In|On|At|This|That|These|His|Her|Their|After"
    r"|Before|When|Then|By|However|There|Later|Two|Mr|Mrs|Ms)\b"
)
_STOP = re.compile(r"[.!?…](?P<closers>[\"'”’)\]]{0,3})\s+(?=\S)")
_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
_LINE = re.compile(r"\S[^\n]*")
_UNFINISHED = re.compile(
    r"(?:,|\b(?:the|a|an|of|in|on|at|to|by|for|and|or|with|from|that|was|were|had|has))\s*$",
    re.IGNORECASE,
)
_ENTRY = re.compile(r"[-*•–·]\s|\(?\w{1,2}[.)]\s|[^\n:.]{0,20}\d[\w/.:, -]{0,20}?(?::|\s[-–—|])\s")
_FINISHED = re.compile(r"[.!?][\"'”’)\]]*\s*$")
_LOOK_BACK = 12
_WRAPPED_LINE_LENGTH = 50


def sentence_starts(text: str) -> list[int]:
    """The offset of each sentence's first character, in order."""
    starts = {stop.end() for stop in _STOP.finditer(text) if _ends_sentence(text, stop)}
    for paragraph in _PARAGRAPH.finditer(text):
        starts.add(paragraph.start())
        if "\n" in paragraph[0]:
            starts.update(_separate_lines(list(_LINE.finditer(text, *paragraph.span()))))
    return sorted(starts)


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    following = text[stop.end()]
    if stop["closers"] or stop[0][0] == "…" or text.endswith("..", 0, stop.start()):
        return not following.islower()
    if stop[0][0] != ".":
        return True
    before = max(0, stop.start() - _LOOK_BACK), stop.start()
    if _ABBREVIATION.search(text, *before) or _ABBREVIATED_WEEKDAY.search(text, *before):
        return bool(_OPENER.match(text, stop.end()))
    if following.isdigit() and _ABBREVIATION_BEFORE_NUMBER.search(text, *before):
        return False
    return not _ITEM_NUMBER.search(text, *before)


def _separate_lines(lines: list[re.Match[str]]) -> Iterator[int]:
    """The lines of a paragraph that are new items, as opposed to a hard-wrapped sentence."""
    breaks = [(above[0], below) for above, below in pairwise(lines)]
    is_prose = bool(_FINISHED.search(lines[-1][0][-_LOOK_BACK:]))
    is_wrapped = any(
        below[0][0].islower()
        or _UNFINISHED.search(above[-_LOOK_BACK:])
        or is_prose
        and len(above) >= _WRAPPED_LINE_LENGTH
        for above, below in breaks
    )
    width = max(len(line[0]) for line in lines)
    for above, below in breaks:
        if _UNFINISHED.search(above[-_LOOK_BACK:]):
            continue
        is_heading = len(above) < width / 2 and not below[0][0].islower()
        if not is_wrapped or is_heading or _ENTRY.match(below[0]):
            yield below.start()
