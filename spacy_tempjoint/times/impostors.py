"""Things that look like times: phone numbers, versions, prices, scores, addresses, names."""

import re

from .lexicon import ERA, MONTH, UNIT, any_of, words
from .patterns import DAY_AND_MONTH

_LABEL = any_of(
    words(
        "version ver v release build firmware patch section sec subsection clause article art "
        "paragraph para chapter ch verse page pages p pp figure fig table rule item step no nos "
        "number room suite apt flat unit box route flight gate model part serial ticket invoice "
        "order case docket id ref code pin port error ext extension tel phone fax zip iso rfc "
        "score scored scores pain rated rating grade gcs bp pressure acuity strength power apgar "
        "ratio odds scale won lost beat drew leading trailing dial windows resolution"
    )
)
_SCRIPTURE = any_of(
    words("genesis exodus psalm psalms proverbs isaiah matthew mark luke john acts romans")
)
_AFTER_LABEL = re.compile(rf"(?:\b{_LABEL}s?(?:\.|:| of| is| was)?|[§#¶]) ?$")
_AFTER_VERSION = re.compile(r"(?:\b(?:version|ver\.|v|section|clause|tel|phone|fax):?|[§#]) ?$")
_AFTER_SCRIPTURE = re.compile(rf"\b{_SCRIPTURE} $")
_AFTER_CURRENCY = re.compile(r"(?:[$£€¥]|\b(?:usd|eur|gbp)) ?$")
_MEASURE = any_of(
    words(
        "percent per_cent dollars euros pounds cents million billion mg mcg ml g kg km m cm mm "
        "miles metres meters feet ft tons tonnes units points votes shares mmhg rpm kcal mhz "
        "calories people employees soldiers troops copies win victory defeat lead ratio scale pain"
    )
)
_BEFORE_MEASURE = re.compile(rf" ?%|(?: ?(?:-|to) ?\d{{3,}})? ?{_MEASURE}\b")
_BEFORE_STREET = re.compile(
    r"(?: [A-Z][\w.]*){1,3} (?:Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Drive|Way)\b"
)
_IS_STREET = re.compile(r" (?:Street|Avenue|Ave|Road|Rd|Boulevard|Lane|Drive)\b")
_AFTER_TITLE = re.compile(r"\b(?:mr|mrs|ms|miss|dr|prof|aunt|minister|dear|usa)\.? $")
_AFTER_PHONE_PART = re.compile(r"(?:\(\d{3}\)|\+\d{1,3}(?: \d{1,4}){0,3}|\b0\d{2,4}(?: \d{4})?) $")
_NUMERIC = re.compile(r"[\d\s.,:/-]+")
_FULL_DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d")
_TIME_IN_NUMBERS = re.compile(
    r"\d\d?(?:[:.]\d\d){0,2}(?:[.,]\d+)?(?: ?-\d\d:?\d\d)?(?: \d{4})?"
    r"|\d{3,4}|[12]\d{3}[-/]\d\d?|\d\d?[-/.][12]\d{3}|[12]\d{7}"
    r"|\d\d?/\d\d?(?: [\d:]+)?|\d\d?[-.]\d\d?[-.]\d\d|\d\d?,? \d{4}"
)
_WEAK_DATE = re.compile(r"\d\d?/\d\d?|\d[-.]\d\d?[-.]\d\d|\d\d[-.]\d[-.]\d\d|\d{3}|[3-9]\d{3}")
_DAY_AND_MONTH = re.compile(rf"{DAY_AND_MONTH}\b")
_BEFORE_ERA = re.compile(rf" ?(?:-|to|and) ?\d{{1,4}} ?{ERA}")
_DATE_CUE = re.compile(
    r"(?:\b(?:on|in|at|since|until|till|from|by|to|and|of|before|after|around|between|dated?|due"
    r"|dob|born|died|seen|admitted|discharged|started|through|\w+day),?:? |^|[\n(-])$"
)
_LOOSE_MONTH = re.compile(r"(?:\d\d? )?(?:may|march|mar|august|sat|sun|wed)(?: \d\d?)?")
_MONTH_CUE = re.compile(r"\b(?:in|on|since|until|by|from|to|of|last|next|this|and|or|for) $|-$")
_BEFORE_VERB = re.compile(r" (?:be|have|not|also|well|i|we|you|need|cause|require|include)\b")
_AGE_GROUP = re.compile(r"\b(?:his|her|their|my) (?:early |mid-?|late )?(?:\d0s|[a-z]+ties)\Z")
_FIRST_NAMES = words("april may june august jan sun sat wed")
_NAME_CUE = re.compile(
    r"\b(?:in|on|since|until|till|by|from|through|of|for|before|after|between|last|next|this|early"
    rf"|late|mid|the|an?|its|that|every|is|was)[\s-](?:(?:{MONTH}|\w+day),? (?:(?:and|or|to) )?)*$"
    rf"|(?:\d,? (?:and|or|to|-)|{MONTH} to|during|throughout|into|around) $"
)
_BEFORE_NAME = re.compile(r" (?:[A-Z]|(?:and|or|said|says|who|[a-z]+ed)\b)")
_AFTER_NAME = re.compile(r"[A-Z][a-z]+ $")
_NOT_A_SEASON = re.compile(r"(?:a |the )?(?:spring|fall|quarter|second|half)")
_OF_A_MEETING = re.compile(r" (?:of|from) (?:\d|.{0,30}\bmeeting)")
_ADDRESS = re.compile(r"://|www\.|\w@\w")
_TIME_PIECES = re.compile(
    rf"\d+(?:st|nd|rd|th|s)?|{MONTH}|{UNIT}|[ap]\.?m|mid|pre|post|early|late|present|era|old|end"
    r"|long|bce?|ad|ca?|[twqhz]|fy|utc|gmt|\w+day|[\W_]"
)
_RANGE_OF_NUMBERS = re.compile(
    r"\d{3,4}s?[-/](?:\d{1,2}|[12]?\d{3})s?|\d\d?(?:[:.]\d\d){0,2}[-/]\d\d?(?:[:.]\d\d){0,2}"
    r"|(?:(?:\d{4}-\d\d(?:-\d\d(?:t[\d:]+z?)?)?|\d\d?[/.]\d\d?(?:[/.]\d{2,4})?|\d\d?/\d{4})"
    r"(?:--?|/|$)){2}"
)
_DAYS_OF_MONTH = re.compile(r"^\d\d?-\d\d?,? \d{4}$")
_CLUSTER_START = re.compile(r"(?<![^\W_])(?:(?:[^\W_]+[-/.:_]){1,8}|[^\W_]+)\Z")
_CLUSTER_END = re.compile(r"(?:[-/.:_]?[^\W_]){0,40}")


def is_impostor(text: str, folded: str, start: int, end: int) -> bool:
    expression = folded[start:end]
    before = max(start - 24, 0), start
    if _is_in_address(folded, start, end) or _IS_STREET.match(text, end):
        return True
    if expression[0].isdigit() and _AFTER_CURRENCY.search(folded, *before):
        return True
    if _is_in_code(folded, start, end):
        return True
    if _NUMERIC.fullmatch(expression):
        return _is_other_number(text, folded, start, end)
    if _AGE_GROUP.search(folded, before[0], end):
        return True
    if expression in _FIRST_NAMES and _is_name(text, folded, start, end):
        return True
    if _LOOSE_MONTH.fullmatch(expression):
        if text[start:end].islower() and not _MONTH_CUE.search(folded, *before):
            return " " not in expression or not text[max(start - 40, 0) : end].islower()
        if expression.endswith("may") and _BEFORE_VERB.match(folded, end):
            return not _MONTH_CUE.search(folded, *before)
    if expression in ("minutes", "the minutes") and _OF_A_MEETING.match(folded, end):
        return True
    if _NOT_A_SEASON.fullmatch(expression) and folded.startswith(" of ", end):
        return not folded[end + 4 : end + 5].isdigit()
    return expression.isalpha() and bool(_AFTER_TITLE.search(folded, *before))


def _is_name(text: str, folded: str, start: int, end: int) -> bool:
    if _NAME_CUE.search(folded, max(start - 48, 0), start) or text[start - 1 : start] == "-":
        return False
    if re.match(rf" (?:and|or|to) {MONTH},? \d| ?-", folded[end : end + 20]):
        return False
    follows_word = start > 1 and text[start - 2].isalpha() and text[start - 1] == " "
    ends_phrase = not text[end + 1 : end + 2].isalpha() or text[end] != " "
    return bool(
        _BEFORE_NAME.match(text, end)
        or _AFTER_NAME.search(text, max(start - 24, 0), start)
        or (follows_word and ends_phrase and not folded.endswith(" to ", 0, start))
    )


def _is_in_address(folded: str, start: int, end: int) -> bool:
    """Inside a URL or an e-mail address."""
    left = folded[max(start - 200, 0) : start + 1].rsplit(None, 1)[-1]
    right = folded[end - 1 : end + 40].split(None, 1)[0]
    return bool(_ADDRESS.search(left) or _ADDRESS.search(right))


def _is_in_code(folded: str, start: int, end: int) -> bool:
    """Joined to digits or letters that make it an identifier, as in AX-2019-04-B or 555-1999."""
    left = _CLUSTER_START.search(folded, max(start - 40, 0), start)
    right = _CLUSTER_END.match(folded, end)
    head, tail = left[0] if left else "", right[0] if right else ""
    if not folded[start].isdigit():
        head = head if head[-1:].isalnum() else ""
    if not folded[end - 1].isdigit():
        tail = tail if tail[:1].isalnum() and folded[end - 1].isalpha() else ""
    if not head and not tail:
        return False
    cluster = head + folded[start:end] + tail
    if head[-1:].isalnum() or tail[:1].isalnum():
        return True
    if _DAYS_OF_MONTH.search(cluster):
        return False
    if _NUMERIC.fullmatch(cluster) or _FULL_DATE.search(cluster):
        is_labelled = not any(map(str.isdigit, head + tail)) and head[-1:] in ":."
        return not (is_labelled or _RANGE_OF_NUMBERS.fullmatch(cluster) or _is_log_time(cluster))
    if not any(map(str.isdigit, head + tail)) and not (head.endswith("-") and len(head) <= 5):
        return False
    return bool(_TIME_PIECES.sub("", head + tail))


def _is_log_time(cluster: str) -> bool:
    return bool(re.fullmatch(r"[\d/-]{8,10}[:_-]\d\d:\d\d(?::\d\d)?", cluster))


def _is_other_number(text: str, folded: str, start: int, end: int) -> bool:
    before = max(start - 24, 0), start
    if _FULL_DATE.match(folded, start, end):
        return bool(_AFTER_VERSION.search(folded, *before))
    expression = folded[start:end]
    if not _TIME_IN_NUMBERS.fullmatch(expression):
        return True
    if _WEAK_DATE.fullmatch(expression) and not _BEFORE_ERA.match(folded, end):
        is_fraction = expression == "24/7" or folded.startswith(" of ", end)
        is_cued = _DATE_CUE.search(folded, *before) or _DAY_AND_MONTH.match(folded, start)
        if is_fraction or not is_cued:
            return True
    if ":" in expression and _AFTER_SCRIPTURE.search(folded, *before):
        return True
    return bool(
        _AFTER_LABEL.search(folded, *before)
        or _AFTER_PHONE_PART.search(folded, *before)
        or _BEFORE_MEASURE.match(folded, end)
        or _BEFORE_STREET.match(text, end)
    )
