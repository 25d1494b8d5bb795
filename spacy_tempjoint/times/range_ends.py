"""Find the two ends of a range in the text."""

import re
from functools import lru_cache

from .impostors import is_impostor
from .lexicon import MERIDIEM, MONTH, NTH, RANGE_WORD
from .parse import LONGEST, parse
from .patterns import DAY, YEAR
from .ranges import borrow
from .values import Duration, Parsed, Point, Reading, TimeSpan

_SEPARATOR = re.compile(rf" ?(?:--?|/) ?|,? {RANGE_WORD} ")
_TO = rf"(?: ?- ?| {RANGE_WORD} )"
_END_BEFORE = re.compile(rf"(?<![\w.:/-])(\d{{1,4}}(?:[:.]\d\d)?{NTH}?|{MONTH}){_TO}$")
_END_AFTER = re.compile(
    rf"{_TO}({DAY}{NTH}?,? {YEAR}|\d{{1,4}}{NTH}?|{MONTH})(?![\w%]|[-/.,:]\d| ?{MERIDIEM})"
)
ENDS_PHRASE = re.compile(r"\s*(?:[^\w\s]|$)| (?:and|in|at|the|he|she|it|they|we|when|as|was|but)\b")


def split_range(text: str, folded: str, span: TimeSpan) -> list[TimeSpan]:
    cut = _range_cut(folded[span.start : span.end], "–" in text[span.start : span.end])
    if not cut:
        return [span]
    first = TimeSpan(span.start, span.start + cut[0], span.type)
    return [first, *split_range(text, folded, TimeSpan(span.start + cut[1], span.end, span.type))]


@lru_cache(maxsize=4096)
def _range_cut(expression: str, has_en_dash: bool) -> tuple[int, int] | None:
    """The separator between two ends that are of one kind."""
    if len(expression) > LONGEST:
        return None
    whole = parse(expression)
    if isinstance(whole, Reading) or (isinstance(whole, Point) and whole.offset):
        return None
    for separator in _SEPARATOR.finditer(expression):
        left, right = expression[: separator.start()], expression[separator.end() :]
        if right.startswith(("a half", "half", "a quarter")) or left.endswith(
            ("hundred", "thousand")
        ):
            continue
        if separator[0] in "-/" and not _dash_can_split(left, right, has_en_dash):
            continue
        if are_ends(parse(left), parse(right)) and not re.search(r"(?:quarter|minutes)$", left):
            return separator.span()
    return None


def _dash_can_split(left: str, right: str, has_en_dash: bool) -> bool:
    """A bare dash also joins the parts of one date or number: 2021-03, 4-Mar, twenty-one."""
    before, after = left.rpartition(" ")[2], right.partition(" ")[0]
    if before.count("-") != after.count("-") or before.count("/") != after.count("/"):
        return False
    if before[:1] == after[:1] == "q":
        return True
    if before[-1:].isalpha() and after[:1].isalpha():
        return (
            not isinstance(value := parse(after), Point)
            or value.number is None
            and (not before.endswith("ty"))
        )
    if re.fullmatch(r"\d{4}", before) and re.fullmatch(r"0\d|1[012]", after):
        n_years = int(after) - int(before) % 100  # 2010-11 is more often a season than a month
        return has_en_dash or n_years == 1 or (n_years > 0 and int(before) < 2000)
    if before.count(":") == 2 and after.count(":") < 2:
        return False
    return before[-1:].isdigit() == after[:1].isdigit() or before.endswith(("m", "m.", "s", "h"))


def are_ends(first: Parsed | None, last: Parsed | None) -> bool:
    first, last = borrow(first, last)
    if isinstance(first, Duration) and isinstance(last, Duration):
        return first.amounts[0].unit == last.amounts[0].unit and bool(
            (first.amounts[0].size or 0) < (last.amounts[0].size or 0)
        )
    if not (isinstance(first, Point) and isinstance(last, Point)):
        return False
    if first.clock and last.clock:
        return max(first.clock.seconds, last.clock.seconds) <= 86_400
    if first.year and last.year and not first.month and not last.month:
        return 0 <= last.year - first.year < (60 if last.year > 2030 else 1000)
    if first.day and last.day:
        return max(first.day, last.day) <= 31
    fields = ("month", "weekday", "year_part", "day_part", "unit")
    return any(getattr(first, field) and getattr(last, field) for field in fields)


def add_range_ends(text: str, folded: str, spans: list[TimeSpan]) -> list[TimeSpan]:
    """Add the ends that are no times on their own: the 3 of "3-5 March", the 95 of "1990 to 95"."""
    result: list[TimeSpan] = []
    for i, span in enumerate(spans):
        value = parse(folded[span.start : span.end])
        floor = max(result[-1].end if result else 0, span.start - 20)
        ceiling = spans[i + 1].start if i + 1 < len(spans) else len(folded)
        before = _END_BEFORE.search(folded, floor, span.start)
        if before and _is_range_end(text, folded, before, parse(before[1]), value):
            result.append(TimeSpan(*before.span(1), span.type))
        result.append(span)
        after = _END_AFTER.match(folded, span.end)
        if after and len(after[1]) <= 2 and "-" not in after[0]:
            after = after if ENDS_PHRASE.match(folded, after.end()) else None
        after = after if after and after.end() <= ceiling else None
        if after and _is_range_end(text, folded, after, value, parse(after[1])):
            result.append(TimeSpan(*after.span(1), span.type))
    return result


def _is_range_end(
    text: str, folded: str, end: re.Match[str], first: Parsed | None, last: Parsed | None
) -> bool:
    return are_ends(first, last) and not is_impostor(text, folded, *end.span(1))
