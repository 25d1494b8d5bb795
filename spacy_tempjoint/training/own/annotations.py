"""A labelled document as its file states it, before labels are mapped and spans are checked."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...formats.entries import InputError, shown
from ...formats.fields import make_entry, read_span
from ...formats.timeml_reader import LINE, TimeML
from ...labels import EVENT_ATTRIBUTES, FLUENT_ROLES
from ..gold import Offsets

DATE_NAME = "t0"
JSONL_LAYERS = ("events", "timexes", "tlinks")


class Mention(NamedTuple):
    """`label` is "EVENT", a type of time, or a name that the user maps to one of those."""

    place: str
    span: Offsets
    label: str
    attributes: dict[str, Any]


class Link(NamedTuple):
    place: str
    source: str
    target: str
    label: str


class StatedFluent(NamedTuple):
    """`times` gives the name of a mention for each role that has a time."""

    relation: str
    subject: Offsets
    object: Offsets
    times: dict[str, str]


@dataclass
class Annotations:
    """Mentions go by name. An event's attribute "time" names its date, or is None for none."""

    id: str
    text: str
    dct: str | None = None
    date_name: str | None = DATE_NAME
    mentions: dict[str, Mention] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    fluents: list[StatedFluent] = field(default_factory=list)
    misplaced: dict[str, InputError] = field(default_factory=dict)


def _start(place: str, values: dict[str, Any], date_order: str) -> Annotations:
    entry = make_entry(place, values, date_order)
    if isinstance(entry, InputError):
        raise entry
    document = Annotations(str(entry.id), entry.text, entry.date)
    for fluent, stated in zip(entry.fluents, values.get("fluents") or (), strict=True):
        # Without any of these keys, the fluent is input and its times are not labelled.
        if stated.keys() & FLUENT_ROLES:
            times = {role: _name(stated[role]) for role in FLUENT_ROLES if stated.get(role)}
            document.fluents.append(StatedFluent(*fluent, times))
    return document


def _name(reference: Any) -> str:
    return str(reference.get("id") if isinstance(reference, dict) else reference)


def from_timeml(timeml: TimeML, name: str, date_order: str) -> Annotations:
    document = _start(name, timeml.as_record(), date_order)
    document.date_name = timeml.dct_id or DATE_NAME
    event_of = {id_: instance.get("eventID", id_) for id_, instance in timeml.instances.items()}
    instances = {event_of[id_]: instance for id_, instance in timeml.instances.items()}
    for id_, (span, tag) in timeml.events.items():
        attributes = tag | instances.get(id_, {}) | {"event_class": tag.get("class")}
        document.mentions[id_] = Mention(f"{name}:{tag[LINE]}", span, "EVENT", attributes)
    for id_, (span, tag) in timeml.times.items():
        document.mentions[id_] = Mention(f"{name}:{tag[LINE]}", span, tag.get("type", "DATE"), tag)
    for tag in timeml.tlinks:
        source = tag.get("eventInstanceID") or tag.get("timeID", "")
        target = tag.get("relatedToEventInstance") or tag.get("relatedToTime", "")
        ends = event_of.get(source, source), event_of.get(target, target)
        document.links.append(Link(f"{name}:{tag[LINE]}", *ends, tag.get("relType", "")))
    return document


def from_jsonl(place: str, values: dict[str, Any], date_order: str) -> Annotations:
    """A line of `tempjoint extract --format jsonl`, corrected or written anew."""
    document = _start(place, values, date_order)
    layers = {key: values.get(key) or [] for key in JSONL_LAYERS}
    for key, items in layers.items():
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            raise InputError(place, f"{key!r} must be a list of objects; got {shown(items)}.")
    for key, default_label in (("events", "EVENT"), ("timexes", "DATE")):
        for n, item in enumerate(layers[key], 1):
            name = str(item.get("id", f"{key}[{n}]"))
            if name in document.mentions:
                raise InputError(place, f"The id {name!r} is used twice. Rename one.")
            try:
                span = read_span(item, document.text)
            except ValueError as error:
                document.misplaced[name] = InputError(place, f"{name}: {error}")
                continue
            label = default_label if key == "events" else str(item.get("type", default_label))
            if "modality" in item and item["modality"] is None:
                item["modality"] = EVENT_ATTRIBUTES["modality"][0]
            document.mentions[name] = Mention(place, span, label, item)
    document.links = [
        Link(place, *(str(item.get(key)) for key in ("source", "target", "label")))
        for item in layers["tlinks"]
    ]
    return document
