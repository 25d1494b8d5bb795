"""The attributes of `doc._`: getters over the Doc's sheet, and setters for what users supply."""

from collections.abc import Iterable
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc, Span

from .collector import collector_paused
from .sheet import common_date, edit_sheet, read_sheets

if TYPE_CHECKING:
    from .records import Fluent


@collector_paused()
def _get_result(name: str, doc: Doc) -> Any:
    from .view import view_of

    return getattr(view_of(doc), name)


def _get_date(doc: Doc) -> str | None:
    return common_date(read_sheets(doc))


def _set_date(doc: Doc, value: str | date | None) -> None:
    from .times import parse_document_date

    parsed = None if value is None else parse_document_date(value)
    edit_sheet(doc)["dct"] = parsed


def _set_fluents(doc: Doc, fluents: Iterable[Fluent]) -> None:
    from .records import Fluent

    rows = []
    for fluent in fluents:
        if not isinstance(fluent, Fluent):
            raise TypeError(f"doc._.fluents takes spacy_tempjoint.Fluent objects, got {fluent!r}.")
        if not isinstance(fluent.relation, str):
            raise TypeError(f"A fluent's relation is a string, got {fluent.relation!r}.")
        spans = {role: _offsets(doc, getattr(fluent, role), role) for role in ("subject", "object")}
        rows.append({"relation": fluent.relation, "times": {}} | spans)
    edit_sheet(doc)["fluents"] = rows


def _offsets(doc: Doc, span: Span, role: str) -> list[int]:
    if not isinstance(span, Span):
        raise TypeError(f"A fluent's {role} is a Span, such as doc[0:2], got {span!r}.")
    if span.doc is not doc or not span.text.strip():
        raise ValueError(f"A fluent's {role} must be words of this Doc, got {span.text!r}.")
    return [span.start_char, span.end_char]


_EXTENSIONS: dict[str, dict[str, Any]] = {
    "dct": {"getter": _get_date, "setter": _set_date},
    "fluents": {"getter": partial(_get_result, "fluents"), "setter": _set_fluents},
    **{
        name: {"getter": partial(_get_result, name)}
        for name in ("events", "timexes", "tlinks", "timeline")
    },
}


def register_extensions() -> list[str]:
    """Register each attribute whose name is free. Returns the names that other code holds."""
    for name, accessors in _EXTENSIONS.items():
        if not Doc.has_extension(name):
            Doc.set_extension(name, **accessors)
    return [name for name in _EXTENSIONS if not _is_ours(Doc.get_extension(name)[2])]


def _is_ours(getter: Any) -> bool:
    # By module, since worker processes receive copies of the getters.
    return getattr(getattr(getter, "func", getter), "__module__", None) == __name__
