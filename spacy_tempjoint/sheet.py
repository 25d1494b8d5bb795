"""Where results live on a Doc.

Everything is one *sheet* of plain values in `doc.user_data`, under the key that spaCy gives
a Span extension over the whole text. spaCy serialises such an entry and moves its offsets in
`Doc.from_docs` and `Span.as_doc`; offsets inside the sheet are relative to its start, and
none is a token index. Format 1 has these entries, each present once a component has set it:

- `format`, `dct`, `scheme`, `exact`
- `events`: `start`, `end`, `score`, `rank`, the attributes, `time` (an index into `timexes`
  or None), `phrase` and `sentence` (offsets)
- `timexes`: `start`, `end`, `type`, `value`, `mod`, `extent` (frame, begin, end), `candidates`
- `document_date`: the same, without offsets
- `tlinks`: (source, target, label, score), numbering events, then times, then the document date
- `fluents`: `relation`, `subject` and `object` (offsets), `times` (role to index into `timexes`)
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from tokenizers import Tokenizer

    from .models.heads import Floats
    from .models.layout import Ints, Layout

FORMAT = 1
Row = dict[str, Any]

_KEY = ("._.", "tempjoint")
_RESULTS = ("scheme", "exact", "events", "timexes", "document_date", "tlinks")


class OpenStep(NamedTuple):
    """A head's training step, left for a later component to finish.

    That component adds to each Doc's `d_scores`, and then calls `send` once for the batch.
    """

    scores: Floats
    d_scores: Floats
    send: Callable[[], Any]


@dataclass
class Analysis:
    """What the components pass to each other. It is never saved."""

    text: str
    layout: Layout
    vectors: Floats | None = None
    event_probabilities: Floats | None = None
    """In training, the event tagger's belief in each word, for each scheme."""
    event_scores: Floats | None = None
    """The event tagger's whole output, a row for each word."""
    open_steps: list[OpenStep] = field(default_factory=list)
    events: list[Row] = field(default_factory=list)
    """Event candidates, including some that are a little less likely than not."""
    event_words: Ints = field(default_factory=lambda: np.zeros(0, np.intp))
    events_are_given: bool = False
    datings: tuple[Ints, Floats] | None = None
    """Pairs of an event candidate and a time, and how likely each is to date the event."""
    pairs: tuple[Ints, Floats] | None = None
    """Pairs of nodes, numbered as in `tlinks`, and the probability of each label."""


class Sheet(dict[str, Any]):
    """A dict whose attributes are left behind whenever the Doc is saved or copied."""

    analysis: Analysis | None = None
    view: Any = None
    """The public records, once built."""

    def __reduce__(self) -> tuple[type, tuple[Row]]:
        return dict, (dict(self),)


def text_length(doc: Doc) -> int:
    if not len(doc):
        return 0
    last = doc[-1]
    return last.idx + len(last) + len(last.whitespace_)


def _sheet_keys(doc: Doc) -> list[Any]:
    return sorted(key for key in doc.user_data if isinstance(key, tuple) and key[:2] == _KEY)


def read_sheets(doc: Doc) -> list[tuple[int, Sheet]]:
    """Each sheet and its offset. A Doc joined from others has several."""
    keys: list[Any] = [(*_KEY, 0, text_length(doc))]
    if keys[0] not in doc.user_data:
        keys = _sheet_keys(doc)
    for key in keys:
        stored = doc.user_data[key]
        if not isinstance(stored, Sheet):
            if stored["format"] > FORMAT:
                raise ValueError(
                    f"This Doc was annotated in format {stored['format']}, and this version of "
                    f"spacy-tempjoint reads up to format {FORMAT}. Upgrade spacy-tempjoint."
                )
            doc.user_data[key] = Sheet(stored)
    return [(key[2], doc.user_data[key]) for key in keys]


def common_date(sheets: list[tuple[int, Sheet]]) -> str | None:
    dates = {sheet.get("dct") for _, sheet in sheets}
    return dates.pop() if len(dates) == 1 else None


def edit_sheet(doc: Doc) -> Sheet:
    """The sheet for the whole text, to write on.

    Sheets of other Docs that this one was cut or joined from give way to a new one, which keeps
    what the user supplied: the date, if they agree on it, and the fluents.
    """
    length = text_length(doc)
    key: Any = (*_KEY, 0, length)
    if not isinstance(doc.user_data.get(key), Sheet):
        sheets = read_sheets(doc)
        if key not in doc.user_data:
            for old in _sheet_keys(doc):
                del doc.user_data[old]
            doc.user_data[key] = _merged(sheets, length)
    sheet = doc.user_data[key]
    sheet.view = None
    return sheet


def _merged(sheets: list[tuple[int, Sheet]], length: int) -> Sheet:
    fluents = [
        moved
        for offset, sheet in sheets
        for fluent in sheet.get("fluents", ())
        if (moved := move_fluent(fluent, offset, length))
    ]
    return Sheet(format=FORMAT, dct=common_date(sheets), fluents=fluents)


def move_fluent(fluent: Row, offset: int, length: int) -> Row | None:
    """The fluent without its times, at offsets of the Doc; None if it lies outside."""
    spans = {role: [offset + i for i in fluent[role]] for role in ("subject", "object")}
    if any(start < 0 or end > length for start, end in spans.values()):
        return None
    return {"relation": fluent["relation"], "times": {}} | spans


def start_analysis(doc: Doc, tokenizer: Tokenizer, window_pieces: int) -> Analysis:
    """Begin a run of the components, clearing the results of any earlier one."""
    from .models.layout import lay_out

    sheet = edit_sheet(doc)
    for name in _RESULTS:
        sheet.pop(name, None)
    sheet["fluents"] = [fluent | {"times": {}} for fluent in sheet.get("fluents", ())]
    text = doc.text
    sheet.analysis = Analysis(text, lay_out(text, tokenizer, window_pieces))
    return sheet.analysis


def missing_component(component: str, needed: str) -> ValueError:
    return ValueError(f"{component!r} needs {needed} before it in the pipeline. Add or enable it.")


def current_analysis(doc: Doc, component: str) -> Analysis:
    analysis = edit_sheet(doc).analysis
    if analysis is None and not len(doc):
        # spacy-transformers does not call its model on an empty Doc, which needs no tokenizer.
        return start_analysis(doc, cast("Tokenizer", None), 0)
    if analysis is None:
        raise missing_component(
            component,
            "an encoder ('tempjoint_encoder', or a 'transformer' with the architecture "
            "spacy-tempjoint.WindowTransformer.v1)",
        )
    return analysis
