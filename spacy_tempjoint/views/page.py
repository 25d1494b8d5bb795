"""Puts the page together."""

import base64
import hashlib
import html
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from jinja2 import Environment, StrictUndefined, Template
from spacy.tokens import Doc

from .axis import Axis
from .document import Document, describe
from .rows import Mark

_FOLDER = Path(__file__).parent
_TAGS = {
    "undated": "undated",
    "speech": "reported speech",
    "negated": "negated",
    "planned": "planned",
    "hypothetical": "hypothetical",
}


@cache
def _template() -> Template:
    page, style, script = (
        (_FOLDER / f"page.{suffix}").read_text(encoding="ascii") for suffix in ("html", "css", "js")
    )
    environment = Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return environment.from_string(page, {"style": style, "script": script, "digest": digest})


def render_page(docs: Sequence[Doc], ids: Sequence[str]) -> str:
    """A self-contained HTML page: the texts, named by `ids`, beside one timeline of them all.

    The page is ASCII, so it survives whichever encoding it is saved in.
    """
    if len(docs) != len(ids):
        raise ValueError(f"Expected an id for each of {len(docs)} documents, got {len(ids)}.")
    return join_documents([describe(doc, str(name)) for doc, name in zip(docs, ids, strict=True)])


def join_documents(documents: Sequence[Document]) -> str:
    """The page for documents that are already described."""
    keyed = [
        (key, i, row)
        for i, document in enumerate(documents)
        for key, row in zip(document.keys, document.event_rows, strict=True)
    ]
    events = [(i, row) for _, i, row in sorted(keyed, key=lambda each: each[0])]
    fluents = [(i, row) for i, document in enumerate(documents) for row in document.fluent_rows]
    fluents.sort(key=lambda each: min((t.span for t in each[1].times), default=(2**63,)))

    times = [time for _, row in (*events, *fluents) for time in row.times]
    axis = Axis(times) if times else None
    day = documents[0].day if len(documents) == 1 else None
    page = _template().render(
        documents=documents,
        events=events,
        fluents=fluents,
        axis=axis,
        written=Mark("written", *day) if axis and day and axis.covers(day) else None,
        tags=_TAGS,
        n_tagged=Counter(tag for _, row in events for tag in row.tags),
        kinds={mark.kind for _, row in (*events, *fluents) for mark in row.marks},
        place=axis and cache(partial(_place, axis)),
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _place(axis: Axis, mark: Mark) -> str:
    """The mark's two ends on both scales, as the style sheet's variables."""
    return ";".join(
        f"--{side}{i}:{edge if moment is None else round(scale(moment), 4)}"
        for i, scale in enumerate((axis.to_scale, axis.spread))
        for side, moment, edge in (("a", mark.begin, 0), ("b", mark.end, 1))
    )


def render_frame(doc: Doc) -> str:
    """The page in a sandboxed frame, whose styles and script cannot touch the page around it."""
    n_rows = len(doc._.events) + len(doc._.fluents)
    return (
        f'<iframe title="Timeline" sandbox="allow-scripts" '
        f'srcdoc="{html.escape(render_page([doc], [""]))}" '
        f'style="width:100%;height:{min(440 + 20 * n_rows, 680)}px;box-sizing:border-box;'
        f'border:1px solid #8884;border-radius:6px"></iframe>'
    )
