"""Turns what was read into Docs."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..records import Fluent, span_at
from .entries import ID_KEY, Entry, InputError, ReadOptions
from .files import Paths
from .reading import Inputs

_LONG_RUN = re.compile(r"(?<!\S)(\S{80,})( ?)")
_WORD_OR_MARKS = re.compile(r"\w+|\W+")


def read_docs(
    nlp: Language,
    paths: Paths,
    *,
    on_error: Callable[[InputError], object] | None = None,
    **options: Any,
) -> Iterator[Doc]:
    """The documents in files and folders, with their dates and fluents, ready for `nlp.pipe`.

    `options` are those of `ReadOptions`. Each Doc's id is in `user_data["id"]`. A bad record
    raises `InputError`, unless `on_error` takes it, and then the rest go on.
    """
    for entry in Inputs(paths, ReadOptions(**options)):
        if isinstance(entry, Entry):
            yield entry_doc(nlp, entry)
        elif on_error is None:
            raise entry
        else:
            on_error(entry)


def entry_doc(nlp: Language, entry: Entry) -> Doc:
    if entry.doc_bytes is None:
        doc = _tokenize(nlp, entry.text)
    else:
        doc = Doc(nlp.vocab).from_bytes(entry.doc_bytes)
    doc.user_data[ID_KEY] = entry.id
    doc._.dct = entry.date
    doc._.fluents = [
        Fluent(relation, span_at(doc, *subject), span_at(doc, *object_))
        for relation, subject, object_ in entry.fluents
    ]
    return doc


def _tokenize(nlp: Language, text: str) -> Doc:
    """spaCy's tokenizer is quadratic in a run without spaces, so long runs are cut here."""
    if not _LONG_RUN.search(text):
        return nlp.tokenizer(text)
    words: list[str] = []
    spaces: list[bool] = []
    parts = _LONG_RUN.split(text)
    for i in range(0, len(parts), 3):
        for token in nlp.tokenizer(parts[i]):
            words.append(token.text)
            spaces.append(bool(token.whitespace_))
        if i + 1 < len(parts):
            pieces = _WORD_OR_MARKS.findall(parts[i + 1])
            words += pieces
            spaces += [False] * (len(pieces) - 1) + [bool(parts[i + 2])]
    return Doc(nlp.vocab, words=words, spaces=spaces)
