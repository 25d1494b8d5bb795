"""Reads brat standoff: a .ann file beside the .txt that it points into."""

import re
from pathlib import Path

from ...formats.entries import InputError, read_text, shown
from ...formats.fields import read_span
from ...formats.file_dates import date_in_name
from ...formats.files import Source
from .annotations import Annotations, Link, Mention

_MENTION = re.compile(r"(T\S*)\s+(\S+) (\d+ \d+(?:;\d+ \d+)*)(?:\s(.*))?")
_EVENT = re.compile(r"(E\S*)\s+[^\s:]+:(\S+).*")
_RELATION = re.compile(r"R\S*\s+(\S+) [^\s:]+:(\S+) [^\s:]+:(\S+)\s*")
_EQUIVALENCE = re.compile(r"\*\s+(\S+) (.+)")
_ATTRIBUTE = re.compile(r"[AM]\S*\s+(\S+) (\S+)(?: (\S+))?\s*")
_NOTE = re.compile(r"#\S*\s+\S+ (\S+)\s(.*)")
_VALUE = re.compile(r"[\dXPT][\dA-Z:.+-]+|BC\d+\S*|[A-Z]+_REF")


def read_brat(path: Path, encoding: str | None, date_order: str) -> Annotations:
    """The document's date is the one in the file's name. A time's value is its attribute
    `value`, or a note on it that holds a TIMEX3 value alone."""
    text_path = path.with_suffix(".TXT" if path.suffix.isupper() else ".txt")
    text, lines = _read(text_path, encoding), _read(path, encoding)
    mentions: dict[str, Mention] = {}
    stated_words, triggers, links, attributes = {}, {}, [], []
    for number, line in enumerate(re.split(r"\r\n?|\n", lines), 1):
        place = f"{path}:{number}"
        if match := _MENTION.fullmatch(line):
            # Of a span in several pieces, the first stands for the whole.
            first, *others = match[3].split(";")
            start, end = map(int, first.split())
            mentions[match[1]] = Mention(place, (start, end), match[2], {})
            stated_words[match[1]] = match[4][: end - start] if others and match[4] else match[4]
        elif match := _EVENT.fullmatch(line):
            triggers[match[1]] = match[2]
        elif match := _RELATION.fullmatch(line):
            links.append(Link(place, match[2], match[3], match[1]))
        elif match := _EQUIVALENCE.fullmatch(line):
            first, *others = match[2].split()
            links += [Link(place, first, other, match[1]) for other in others]
        elif match := _ATTRIBUTE.fullmatch(line):
            attributes.append((match[2], match[1].lower(), match[3]))
        elif match := _NOTE.fullmatch(line):
            if _VALUE.fullmatch(match[2].strip()):
                attributes.append((match[1], "value", match[2].strip()))
        elif line.strip() and not line.startswith(("N", "#")):
            raise InputError(place, f"{shown(line)} is not a line of brat standoff. Correct it.")
    for name, key, value in attributes:
        if mention := mentions.get(triggers.get(name, name)):
            mention.attributes["event_class" if key == "class" else key] = value

    def placed_in(text: str) -> Annotations:
        document = Annotations(str(path), text, date_in_name(path, date_order), date_name=None)
        for name, mention in mentions.items():
            start, end = mention.span
            try:
                span = read_span({"start": start, "end": end, "text": stated_words[name]}, text)
                document.mentions[name] = mention._replace(span=span)
            except ValueError as error:
                document.misplaced[name] = InputError(mention.place, f"{name}: {error}")
        return document

    # Versions of brat differ in whether a Windows line ending counts as one character or two.
    readings = map(placed_in, (text, text.replace("\r\n", "\n")))
    document = min(readings, key=lambda reading: len(reading.misplaced))
    document.links = [
        Link(place, triggers.get(source, source), triggers.get(target, target), label)
        for place, source, target, label in links
    ]
    return document


def _read(path: Path, encoding: str | None) -> str:
    with Source(path).open() as stream:
        return read_text(stream, str(path), encoding)
