"""Writes TimeML that is valid under TempEval-3's schema.

What the schema has no place for goes into DETAIL and FLUENT elements, which it lets pass.
"""

import re
from collections.abc import Iterator
from typing import Any
from xml.sax.saxutils import escape

from spacy.tokens import Doc

from ..labels import FLUENT_ROLES
from ..records import Event, Timex

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# As references, these survive a parser's handling of line ends and do nothing to a terminal.
_AS_REFERENCE = re.compile("[\r\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_IN_ATTRIBUTE = {'"': "&quot;", "\n": "&#10;", "\t": "&#9;"}

_N, _YEAR, _PART = r"(?:\d+(?:\.\d+)?|XX?)", "[0-9X]{1,4}", "[0-9X]{1,2}"
_CLOCK = r"T(?:{0}{{2}}(?::{0}{{2}}){{0,2}}Z?|MO|MI|AF|EV|NI|DT)"
_SCHEMA_VALUE = re.compile(
    rf"(?:BC|-)?{_YEAR}(?:-{_PART}){{0,2}}"
    rf"|(?:{_YEAR}-{_PART}-{_PART})?{_CLOCK.format('[0-9X]')}"
    rf"|{_YEAR}-W{_PART}(?:-WE|-[1-7X](?:{_CLOCK.format('[0-9]')})?)?"
    rf"|{_YEAR}-(?:SP|SU|WI|FA|H[12X]|[QT][1-4X])"
    r"|(?:PAST|PRESENT|FUTURE)_REF"
    rf"|P(?=..)(?:(?:{_N}ML?)?(?:{_N}CE?)?(?:{_N}DE)?(?:{_N}Y)?(?:{_N}Q)?(?:{_N}M)?(?:{_N}D)?"
    rf"(?:T(?:{_N}H)?(?:{_N}M)?(?:{_N}S)?(?:NI)?)?|{_N}[WLECQ]|XX)"
)
_ZONE = re.compile(r"(?<=\d)[-+]\d\d(?::?\d\d)?$")


def to_timeml(doc: Doc, id: str | None = None) -> str:
    """The document as TimeML, in the layout of TempEval-3."""
    events, times = doc._.events, doc._.timexes
    if any(end.id.startswith("t0-") for link in doc._.tlinks for end in (link.source, link.target)):
        raise ValueError("TimeML has one document date, and this Doc was joined from several.")
    date_type = "TIME" if "T" in (doc._.dct or "") else "DATE"
    date_value = _schema_value(doc._.dct, date_type)
    date = {"tid": "t0", "type": date_type, "value": date_value}
    details: dict[str, dict[str, Any]] = {event.id: {"status": event.status} for event in events}
    if doc._.dct and date_value != doc._.dct:
        details["t0"] = {"value": doc._.dct}
    for time in times:
        if _schema_value(time.value, time.type) != time.value:
            details[time.id] = {"value": time.value or ""}
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        "<TimeML>",
        *([] if id is None else [_element("DOCID", {}, id)]),
        "<DCT>"
        + _element("TIMEX3", date | {"functionInDocument": "CREATION_TIME"}, doc._.dct or "")
        + "</DCT>",
        f"<TEXT>{''.join(_inline(doc.text, events, times, details))}</TEXT>",
        *map(_instance, events),
        *_links(doc),
        *(_confidence("EVENT", event.id, event.score) for event in events),
        *(_element("DETAIL", {"tagID": id_} | detail) for id_, detail in details.items()),
        *_fluents(doc),
        "</TimeML>",
    ]
    return "\n".join(lines) + "\n"


def _schema_value(value: str | None, type_: str) -> str:
    """The value, or the most of it that the schema allows."""
    if value:
        day, mark, clock = value.partition("T")
        for cut in (value, day + mark + _ZONE.sub("", clock), day, value.partition("-")[0]):
            if _SCHEMA_VALUE.fullmatch(cut):
                return cut
    return "PXX" if type_ in ("DURATION", "SET") else "XXXX-XX-XX"


def _escaped(text: str, more: dict[str, str] | None = None) -> str:
    text = escape(_NOT_XML.sub(" ", text), more or {})
    return _AS_REFERENCE.sub(lambda match: f"&#{ord(match[0])};", text)


def _element(name: str, attributes: dict[str, Any], text: str | None = None) -> str:
    written = "".join(
        f' {key}="{_escaped(str(value), _IN_ATTRIBUTE)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}/>" if text is None else f"<{name}{written}>{_escaped(text)}</{name}>"


def _inline(
    text: str, events: list[Event], times: list[Timex], details: dict[str, dict[str, Any]]
) -> Iterator[str]:
    """Tags cannot overlap, so one that starts inside another is empty, with its span in DETAIL."""
    position = 0
    records: list[Any] = [*times, *events]
    for record in sorted(records, key=lambda record: record.start_char):
        words = None
        if record.start_char < position:
            details.setdefault(record.id, {})["span"] = f"{record.start_char} {record.end_char}"
        else:
            yield _escaped(text[position : record.start_char])
            words, position = record.text, record.end_char
        if isinstance(record, Event):
            yield _element("EVENT", {"eid": record.id, "class": record.event_class}, words)
        else:
            value = _schema_value(record.value, record.type)
            attributes = {"tid": record.id, "type": record.type, "value": value, "mod": record.mod}
            yield _element("TIMEX3", attributes, words)
    yield _escaped(text[position:])


def _instance_id(event: Event) -> str:
    return f"ei{event.id[1:]}"


def _instance(event: Event) -> str:
    names = {"eiid": _instance_id(event), "eventID": event.id, "pos": "UNKNOWN"}
    attributes = {key: getattr(event, key) for key in ("tense", "aspect", "polarity", "modality")}
    return _element("MAKEINSTANCE", names | {k: v or "NONE" for k, v in attributes.items()})


def _confidence(element: str, id_: str, score: float) -> str:
    attributes = {"tagType": element, "tagID": id_, "confidenceValue": f"{score:.4f}"}
    return _element("CONFIDENCE", attributes)


def _links(doc: Doc) -> Iterator[str]:
    def end(record: Event | Timex, as_event: str, as_time: str) -> dict[str, str]:
        return (
            {as_event: _instance_id(record)} if isinstance(record, Event) else {as_time: record.id}
        )

    for n, link in enumerate(doc._.tlinks, 1):
        source = end(link.source, "eventInstanceID", "timeID")
        target = end(link.target, "relatedToEventInstance", "relatedToTime")
        yield _element("TLINK", {"lid": f"l{n}", **source, "relType": link.label, **target})
    for n, link in enumerate(doc._.tlinks, 1):
        yield _confidence("TLINK", f"l{n}", link.score)


def _fluents(doc: Doc) -> Iterator[str]:
    for fluent in doc._.fluents:
        spans = {"subject": fluent.subject, "object": fluent.object}
        offsets = {role: f"{span.start_char} {span.end_char}" for role, span in spans.items()}
        times = {role: time.id for role in FLUENT_ROLES if (time := getattr(fluent, role))}
        yield _element("FLUENT", {"relation": fluent.relation} | offsets | times)
