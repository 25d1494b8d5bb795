"""Reads TimeML as it stands in the file: the text, and the tags with their offsets."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple
from xml.parsers import expat

from ..labels import FLUENT_ROLES
from .entries import InputError, read_text

Attributes = dict[str, str]

LINE = "#line"
"""Among a tag's attributes, the line on which it starts."""

_ROOTS = ("timeml", "tempeval")
# What other corpora call an attribute. A link's end may then be an event, an instance or a time.
_DIALECTS = {
    "MAKEINSTANCE": {"eid": "eventID"},
    "TLINK": {
        **dict.fromkeys(["from", "eventID"], "eventInstanceID"),
        **dict.fromkeys(["to", "relatedToEvent"], "relatedToEventInstance"),
    },
    "SLINK": {"from": "eventInstanceID", "to": "subordinatedEventInstance"},
}


class Tag(NamedTuple):
    span: tuple[int, int]
    attributes: Attributes


@dataclass
class TimeML:
    """`id` is the file's name without its suffix, and `docid` the name that the file states.

    `fluents` are as in JSONL, with the id of a time for each role.
    """

    id: str
    text: str = ""
    dct: str | None = None
    dct_id: str | None = None
    docid: str | None = None
    events: dict[str, Tag] = field(default_factory=dict)
    times: dict[str, Tag] = field(default_factory=dict)
    instances: dict[str, Attributes] = field(default_factory=dict)
    tlinks: list[Attributes] = field(default_factory=list)
    slinks: list[Attributes] = field(default_factory=list)
    fluents: list[dict[str, Any]] = field(default_factory=list)

    def as_record(self) -> dict[str, Any]:
        """The fields of a line of JSONL. A date with unknown parts is left out."""
        date = None if "X" in (self.dct or "")[:10] else self.dct
        return {"id": self.docid, "text": self.text, "date": date, "fluents": self.fluents}


def read_timeml(path: Path) -> TimeML:
    with path.open("rb") as stream:
        return parse_timeml(stream, str(path))


def parse_timeml(stream: BinaryIO, name: str, encoding: str | None = None) -> TimeML:
    """The text is that of TEXT, or of the whole file if it has none."""
    content, elements = _parse(
        read_text(stream, name, encoding) if encoding else stream.read(), name
    )
    if (
        not elements.keys() & {"TEXT", "EVENT", "TIMEX3"}
        and next(iter(elements)).lower() not in _ROOTS
    ):
        raise InputError(name, "This XML is not TimeML: it has no TimeML, TEXT, EVENT or TIMEX3.")
    bodies = elements["TEXT"] or [Tag((0, len(content)), {})]
    first, last = bodies[0].span[0], bodies[-1].span[1]
    details = {tag.attributes.get("tagID"): tag.attributes for tag in elements["DETAIL"]}

    def identified(element: str, key: str) -> dict[str, Tag]:
        tags = {}
        for (start, end), attributes in elements[element]:
            if first <= start and end <= last:
                id_ = attributes.get(key) or f"{element}@{start}"
                detail = details.get(id_, {})
                span = _offsets(detail, "span", name) or (start - first, end - first)
                tags[id_] = Tag(span, detail | attributes | _value(detail))
        return tags

    document = TimeML(Path(name).stem, content[first:last])
    for (start, end), _ in elements["DOCID"][:1]:
        document.docid = content[start:end].strip()
    if date := _document_date(elements):
        document.dct_id = date.get("tid")
        document.dct = (date | _value(details.get(document.dct_id, {}))).get("value")
    document.events, document.times = identified("EVENT", "eid"), identified("TIMEX3", "tid")
    document.instances = {a["eiid"]: a for _, a in elements["MAKEINSTANCE"] if "eiid" in a}
    document.tlinks = [attributes for _, attributes in elements["TLINK"]]
    document.slinks = [attributes for _, attributes in elements["SLINK"]]
    document.fluents = [
        {key: attributes.get(key) for key in ("relation", *FLUENT_ROLES)}
        | {role: list(_offsets(attributes, role, name) or ()) for role in ("subject", "object")}
        for _, attributes in elements["FLUENT"]
    ]
    return document


def _value(detail: Attributes) -> Attributes:
    return {"value": detail["value"]} if "value" in detail else {}


def _offsets(attributes: Attributes, key: str, name: str) -> tuple[int, int] | None:
    if key not in attributes:
        return None
    try:
        start, end = map(int, attributes[key].split())
    except ValueError:
        problem = f"{key} must be two offsets, such as '4 12'; got {attributes[key]!r}."
        raise InputError(f"{name}:{attributes[LINE]}", problem) from None
    return start, end


def _document_date(elements: dict[str, list[Tag]]) -> Attributes | None:
    times = elements["TIMEX3"]
    candidates = [
        *(t for t in times if t.attributes.get("functionInDocument") == "CREATION_TIME"),
        *(t for t in times if t.attributes.get("#parent") == "DCT"),
        *(t for t in times if t.attributes.get("functionInDocument") == "PUBLICATION_TIME"),
    ]
    return candidates[0].attributes if candidates else None


def _parse(data: bytes | str, name: str) -> tuple[str, dict[str, list[Tag]]]:
    """All the character data, and the elements of each name with their offsets in it."""
    parser = expat.ParserCreate()
    parts: list[str] = []
    length = 0
    opened: list[tuple[str, int, Attributes]] = []
    elements: dict[str, list[Tag]] = defaultdict(list)

    def add_text(text: str) -> None:
        nonlocal length
        parts.append(text)
        length += len(text)

    def open_element(element: str, attributes: Attributes) -> None:
        renamed = _DIALECTS.get(element, {})
        attributes = {
            new: attributes[old] for old, new in renamed.items() if old in attributes
        } | attributes
        attributes[LINE] = str(parser.CurrentLineNumber)
        attributes["#parent"] = opened[-1][0] if opened else ""
        elements.setdefault(element, [])
        opened.append((element, length, attributes))

    def close_element(element: str) -> None:
        _, start, attributes = opened.pop()
        elements[element].append(Tag((start, length), attributes))

    def refuse_entity(entity: str, *_: object) -> None:
        raise InputError(
            f"{name}:{parser.CurrentLineNumber}",
            f"The XML entity {entity!r} is not expanded. Write its text in place.",
        )

    parser.CharacterDataHandler = add_text
    parser.StartElementHandler, parser.EndElementHandler = open_element, close_element
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise InputError(
            f"{name}:{error.lineno}",
            f"This is not valid XML ({expat.ErrorString(error.code)}, column {error.offset + 1}). "
            "Check its tags, that & is written &amp;, and --encoding.",
        ) from None
    except InputError:
        raise
    except (LookupError, ValueError) as error:
        raise InputError(name, f"Cannot decode this XML ({error}). Add --encoding.") from None
    return "".join(parts), elements
