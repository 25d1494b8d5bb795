"""TimeBank, AQUAINT and platinum, with the links that other corpora add to their documents."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..formats.timeml_reader import Attributes, TimeML, read_timeml
from ..labels import EVENT_ATTRIBUTES
from ..models.sentences import sentence_starts
from ..reasoning.algebra import INVERSE
from . import tempeval2
from .gold import DOCUMENT_DATE, Gold, GoldDating, GoldLink, GoldTime, Offsets

TIMEML_LABELS = {
    **dict.fromkeys(["BEFORE", "IBEFORE"], ("BEFORE",)),
    **dict.fromkeys(["AFTER", "IAFTER"], ("AFTER",)),
    **dict.fromkeys(["INCLUDES", "BEGUN_BY", "ENDED_BY"], ("INCLUDES",)),
    **dict.fromkeys(["IS_INCLUDED", "BEGINS", "ENDS"], ("IS_INCLUDED",)),
    **dict.fromkeys(["SIMULTANEOUS", "IDENTITY"], ("SIMULTANEOUS",)),
    "DURING": ("IS_INCLUDED", "SIMULTANEOUS"),
    "DURING_INV": ("INCLUDES", "SIMULTANEOUS"),
    **dict.fromkeys(["VAGUE", "OVERLAP"], ("VAGUE",)),
}
_DENSE_LABELS = {
    "b": "BEFORE",
    "a": "AFTER",
    "i": "INCLUDES",
    "ii": "IS_INCLUDED",
    "s": "SIMULTANEOUS",
    "v": "VAGUE",
}
# MATRES compares start points only.
_MATRES_INTERVALS = {
    "BEFORE": ("BEFORE", "INCLUDES"),
    "AFTER": ("AFTER", "IS_INCLUDED"),
    "SIMULTANEOUS": ("SIMULTANEOUS",),
    "VAGUE": ("VAGUE",),
}
_DATING_LABELS = {"IS_INCLUDED", "SIMULTANEOUS"}
_DEV_EVERY = 10


@dataclass
class NewsDocument:
    gold: Gold
    corpus: str
    split: str
    source: TimeML

    def __post_init__(self) -> None:
        self._sentence_starts = sentence_starts(self.gold.text)

    def node(self, name: str) -> Offsets | None:
        """Where an event, an instance of one, or a time is."""
        source = self.source
        if name == source.dct_id:
            return DOCUMENT_DATE
        name = source.instances.get(name, {}).get("eventID", name)
        tag = source.events.get(name) or source.times.get(name)
        return tag.span if tag else None

    def sentence(self, span: Offsets) -> int:
        return bisect_right(self._sentence_starts, span[0])

    def link(self, scheme: str, source: str, target: str, labels: tuple[str, ...]) -> None:
        a, b = self.node(source), self.node(target)
        if a and b and a != b:
            self.gold.links.append(GoldLink(scheme, a, b, labels))


def timeml_gold(source: TimeML) -> Gold:
    """The text with its times."""
    times = {
        span: GoldTime(attributes.get("type", "DATE"), attributes.get("value"))
        for span, attributes in source.times.values()
    }
    return Gold(source.id, source.text, source.dct, ("times",), times=times)


def link_ends(tlink: Attributes) -> tuple[str, str]:
    source = tlink.get("eventInstanceID") or tlink["timeID"]
    return source, tlink.get("relatedToEventInstance") or tlink["relatedToTime"]


def read_news(corpora: Path) -> list[NewsDocument]:
    """Every document, in the split that it has for all corpora.

    "test" is platinum, and "tbdense_test" TB-Dense's test set. "dev" is TB-Dense's dev set and
    every tenth document that TB-Dense does not have.
    """
    dense_splits = {
        name: split
        for file, split in (("train", "train"), ("dev", "dev"), ("test", "tbdense_test"))
        for name in (corpora / "tbdense" / f"{file}_docs.txt").read_text().split()
    }
    documents = {}
    for corpus in ("timebank", "aquaint", "platinum"):
        for i, path in enumerate(sorted((corpora / "tempeval3" / corpus).glob("*.tml"))):
            split = dense_splits.get(path.stem, "dev" if i % _DEV_EVERY == 5 else "train")
            split = "test" if corpus == "platinum" else split
            documents[path.stem] = _read_document(read_timeml(path), corpus, split)
    _add_matres(corpora / "matres", documents)
    _add_tbdense(corpora / "tbdense" / "TimebankDense.full.txt", documents)
    for document in documents.values():
        _add_datings(document)
        for scheme in {"matres", "tbdense"} & {link.scheme for link in document.gold.links}:
            document.gold.complete += (scheme,)
            for event in document.gold.scheme_events(scheme):
                document.gold.events[event][scheme] = "linked"
    for path in sorted((corpora / "narrativetime").glob("*.tml")):
        _add_narrativetime(read_timeml(path), documents[path.stem])
    for path in sorted((corpora / "tddiscourse").glob("TDDMan*.tsv")):
        for name, source, target, label in _rows(path):
            documents[name].link("rank", source, target, (_DENSE_LABELS[label],))
    tempeval2.add_links(corpora / "tempeval2", {name: d.gold for name, d in documents.items()})
    return list(documents.values())


def _rows(path: Path) -> Iterator[list[str]]:
    return (line.split() for line in path.read_text().splitlines() if line.strip())


def _read_document(source: TimeML, corpus: str, split: str) -> NewsDocument:
    gold = timeml_gold(source)
    gold.complete += ("events",)
    document = NewsDocument(gold, corpus, split, source)
    for span, attributes in source.events.values():
        gold.events[span] = _known({"event_class": attributes.get("class", "")})
    subordinated = {link["subordinatedEventInstance"]: link["relType"] for link in source.slinks}
    for name, instance in source.instances.items():
        if event := document.node(name):
            attributes = {key: instance.get(key, "") for key in ("tense", "aspect")}
            # Half of AQUAINT's events are marked NEG, whatever the text says.
            if corpus != "aquaint":
                attributes |= _factuality(instance, subordinated.get(name))
            gold.events[event] |= _known(attributes)
    for tlink in source.tlinks:
        if tlink["relType"] in TIMEML_LABELS:
            document.link("default", *link_ends(tlink), TIMEML_LABELS[tlink["relType"]])
    return document


def _known(attributes: Attributes) -> Attributes:
    return {name: value for name, value in attributes.items() if value in EVENT_ATTRIBUTES[name]}


def _factuality(instance: Attributes, subordination: str | None) -> Attributes:
    modality = instance.get("modality", "none").lower().replace("none", "NONE")
    tense = instance.get("tense")
    if instance.get("polarity") == "NEG" or subordination == "COUNTER_FACTIVE":
        status = "negated" if tense != "NONE" else ""
    elif tense == "FUTURE":
        status = "planned"
    elif modality not in ("NONE", "would"):
        status = "hypothetical"
    elif modality == "would" or subordination in ("MODAL", "CONDITIONAL"):
        status = ""  # A plan, a wish or a belief about what did happen: TimeBank does not say.
    else:
        status = "actual" if tense in ("PAST", "PRESENT", "PASTPART") else ""
    return {"polarity": instance.get("polarity", ""), "modality": modality, "status": status}


def _add_matres(folder: Path, documents: dict[str, NewsDocument]) -> None:
    for path in sorted(folder.glob("*.txt")):
        for name, _, _, source, target, label in _rows(path):
            label = label.replace("EQUAL", "SIMULTANEOUS")
            ends = f"ei{source}", f"ei{target}"
            documents[name].link("matres", *ends, (label,))
            documents[name].link("default", *ends, _MATRES_INTERVALS[label])


def _add_tbdense(path: Path, documents: dict[str, NewsDocument]) -> None:
    for name, source, target, code in _rows(path):
        document, labels = documents[name], (_DENSE_LABELS[code],)
        document.link("tbdense", source, target, labels)
        # TB-Dense calls many pairs of events VAGUE that a reader would order.
        if code != "v" or "t" in (source[0], target[0]):
            document.link("default", source, target, labels)


def _add_narrativetime(source: TimeML, document: NewsDocument) -> None:
    """Each link is listed in both directions. Those to times are left out."""
    gold = document.gold
    tags = sorted(source.events.items(), key=lambda item: item[1].span)
    events = gold.match_mentions(
        {name: source.text[slice(*tag.span)] for name, tag in tags}, list(gold.events)
    )
    places = {name: events.get(each["eventID"]) for name, each in source.instances.items()}
    for tlink in source.tlinks:
        a, b = link_ends(tlink)
        first, second, labels = places.get(a), places.get(b), TIMEML_LABELS[tlink["relType"]]
        if first and second and first < second:
            is_near = document.sentence(second) - document.sentence(first) <= 1
            gold.links.append(GoldLink("default" if is_near else "rank", first, second, labels))


def _add_datings(document: NewsDocument) -> None:
    """An event is dated by a time that it is linked to as lying within.

    Any other time in its own or an adjacent sentence is a negative. A link across sentences is
    left out: it often rests on knowledge of the world rather than on the text.
    """
    gold = document.gold
    labels: dict[tuple[Offsets, Offsets], set[str]] = defaultdict(set)
    for link in gold.links:
        labels[link.source, link.target].update(link.labels)
        labels[link.target, link.source].update(INVERSE[label] for label in link.labels)
    for time, (type_, value) in gold.times.items():
        if type_ not in ("DATE", "TIME") or (value or "").endswith("_REF"):
            continue
        for event in gold.events:
            stated = labels.get((event, time), set())
            holds = bool(stated & _DATING_LABELS)
            distance = abs(document.sentence(event) - document.sentence(time))
            if distance == 0 or distance == 1 and not holds:
                gold.datings.append(GoldDating(event, time, holds))
