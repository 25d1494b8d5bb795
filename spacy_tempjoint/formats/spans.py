"""Results as a span group, for displaCy and other tools that read `doc.spans`."""

from spacy.tokens import Doc, Span, SpanGroup

SPANS_KEY = "tempjoint"


def to_spans(doc: Doc) -> SpanGroup:
    """Events as EVENT, times under their type, and fluents' arguments as SUBJECT and OBJECT.

    A span's `id_` is its record's id, or for a fluent the relation.
    """
    labelled = [(event.span, "EVENT", event.id) for event in doc._.events]
    labelled += [(time.span, time.type, time.id) for time in doc._.timexes]
    for fluent in doc._.fluents:
        labelled.append((fluent.subject, "SUBJECT", fluent.relation))
        labelled.append((fluent.object, "OBJECT", fluent.relation))
    spans = [Span(doc, span.start, span.end, label, span_id=id_) for span, label, id_ in labelled]
    return SpanGroup(doc, name=SPANS_KEY, spans=sorted(spans, key=lambda s: (s.start, s.end)))
