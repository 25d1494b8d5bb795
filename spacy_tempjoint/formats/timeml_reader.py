"""Reads TimeML as it stands in the file: the text, and the tags with their offsets."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

Attributes = dict[str, str]


class Tag(NamedTuple):
    span: tuple[int, int]
    attributes: Attributes


@dataclass
class TimeML:
    id: str
    text: str = ""
    dct: str | None = None
    dct_id: str | None = None
    events: dict[str, Tag] = field(default_factory=dict)
    times: dict[str, Tag] = field(default_factory=dict)
    instances: dict[str, Attributes] = field(default_factory=dict)
    tlinks: list[Attributes] = field(default_factory=list)
    slinks: list[Attributes] = field(default_factory=list)


def read_timeml(path: Path) -> TimeML:
    root = ElementTree.parse(path).getroot()
    document = TimeML(path.stem)
    for time in root.iter("TIMEX3"):
        if time.get("functionInDocument") == "CREATION_TIME":
            document.dct, document.dct_id = time.get("value"), time.get("tid")
            break
    body = root.find("TEXT")
    parts: list[str] = []
    _read_content(root if body is None else body, document, parts, 0)
    document.text = "".join(parts)
    document.instances = {tag.attrib["eiid"]: tag.attrib for tag in root.iter("MAKEINSTANCE")}
    document.tlinks = [tag.attrib for tag in root.iter("TLINK")]
    document.slinks = [tag.attrib for tag in root.iter("SLINK")]
    return document


def _read_content(element: ElementTree.Element, into: TimeML, parts: list[str], start: int) -> int:
    """Append the element's text to `parts`, record its tags, and return where it ends."""
    parts.append(element.text or "")
    end = start + len(parts[-1])
    for child in element:
        end = _read_content(child, into, parts, end)
        parts.append(child.tail or "")
        end += len(parts[-1])
    if element.tag == "EVENT":
        into.events[element.attrib["eid"]] = Tag((start, end), element.attrib)
    elif element.tag == "TIMEX3":
        into.times[element.attrib["tid"]] = Tag((start, end), element.attrib)
    return end
