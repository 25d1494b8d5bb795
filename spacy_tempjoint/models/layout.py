"""Cuts a text into words, sentences and overlapping windows of word pieces.

Training and inference share this one function. Words are runs of letters and digits, or single
marks, whatever the host pipeline's tokens are: "1806–1813" is three words.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .sentences import sentence_starts

if TYPE_CHECKING:
    from tokenizers import Tokenizer

Ints = NDArray[np.intp]

MAX_WORD_PIECES = 8
MAX_SENTENCE_PIECES = 120
"""A longer sentence is read as several, so that any two adjacent ones fit in a window."""

_WORD = re.compile(r"[^\W_]+|\S")
_TOKENIZER_CHUNK = re.compile(r".{1,20000}(?!\S)|.{1,20000}", re.DOTALL)
_SENTENCE_END_MARKS = frozenset(".!?:;\"'”’)")


def _spans(spans: Iterable[tuple[int, int]]) -> Ints:
    return np.fromiter(chain.from_iterable(spans), dtype=np.intp).reshape(-1, 2)


@dataclass(frozen=True)
class Layout:
    """Where each word of a text is, in the text and in the encoder's output.

    That output has a row for every piece of every window, special pieces included, so a word
    in two windows has two rows.
    """

    starts: Ints
    ends: Ints
    sentences: Ints
    """The sentence of each word."""
    pieces: Ints
    """The first piece of each word."""
    window_starts: Ints
    window_ends: Ints
    """With `window_starts`, each window's range of words."""
    window_rows: Ints
    """The row of each window's opening special piece."""
    window_ids: list[Ints]

    @property
    def n_words(self) -> int:
        return len(self.starts)

    def words(self, spans: Iterable[tuple[int, int]]) -> Ints:
        """The first and last word of each span of characters, as an (n, 2) array."""
        offsets = _spans(spans)
        first = np.searchsorted(self.ends, offsets[:, 0], "right").clip(max=self.n_words - 1)
        last = np.maximum(np.searchsorted(self.starts, offsets[:, 1]) - 1, first)
        return np.stack([first, last], axis=1)

    def window_of(self, words: Ints) -> Ints:
        """The first window that holds each word: the one with the most text before it."""
        return np.searchsorted(self.window_ends, words, "right")

    def share_window(self, earlier: Ints, later: Ints) -> NDArray[np.bool_]:
        return self.window_starts[self.window_of(later)] <= earlier

    def rows(self, words: Ints, windows: Ints | None = None) -> Ints:
        """Each word's row in the given window or, where that does not hold it, in its own."""
        own = self.window_of(words)
        if windows is not None:
            held = (self.window_starts[windows] <= words) & (words < self.window_ends[windows])
            own = np.where(held, windows, own)
        first_pieces = self.pieces[self.window_starts[own]]
        return self.window_rows[own] + 1 + self.pieces[words] - first_pieces


def lay_out(text: str, tokenizer: Tokenizer, window_pieces: int) -> Layout:
    """Windows hold whole sentences, at least two, and overlap by one."""
    starts, ends = _spans(word.span() for word in _WORD.finditer(text)).T
    if not len(starts):
        return Layout(starts, starts, starts, starts, starts, starts, starts, [])
    opening, closing = tokenizer.encode("").ids
    ids, pieces = _word_pieces(text, tokenizer, starts)
    first_words = np.unique(np.searchsorted(starts, sentence_starts(text) + [0]))
    first_words = first_words[first_words < len(starts)]

    # Word pieces do not show line breaks, so a separator marks the end of an unpunctuated line.
    last_marks = (text[end - 1] for end in ends[first_words[1:] - 1].tolist())
    is_open = np.array([mark not in _SENTENCE_END_MARKS for mark in last_marks], dtype=bool)
    separators = pieces[first_words[1:][is_open]]
    ids = np.insert(ids, separators, closing)
    pieces = pieces + np.searchsorted(separators, pieces, "right")

    bounds = list(_cut_long_sentences([*first_words.tolist(), len(starts)], pieces, len(ids)))
    piece_bounds = [*pieces[bounds[:-1]].tolist(), len(ids)]
    windows = list(_windows(piece_bounds, window_pieces))
    window_ids = []
    for first, end in windows:
        # One piece can cover the last word of this window and the first word after it.
        end_piece = max(piece_bounds[end], pieces[bounds[end] - 1] + 1)
        window = ids[piece_bounds[first] : end_piece]
        window_ids.append(np.concatenate([[opening], window, [closing]]))
    word_ranges = np.array(bounds)[np.array(windows)]
    return Layout(
        starts,
        ends,
        np.repeat(np.arange(len(bounds) - 1), np.diff(bounds)),
        pieces,
        word_ranges[:, 0],
        word_ranges[:, 1],
        np.cumsum([0, *map(len, window_ids[:-1])]),
        window_ids,
    )


def _word_pieces(text: str, tokenizer: Tokenizer, starts: Ints) -> tuple[Ints, Ints]:
    """The ids of the pieces, and the index among them of each word's first piece."""
    all_ids: list[int] = []
    all_ends = []
    for chunk in _TOKENIZER_CHUNK.finditer(text):
        encoding = tokenizer.encode(chunk[0], add_special_tokens=False)
        all_ids += encoding.ids
        all_ends.append(_spans(encoding.offsets)[:, 1] + chunk.start())
    if not all_ids:  # Tokenizers drop control characters, yet every word needs a row.
        return np.array(tokenizer.encode("").ids[1:]), np.zeros_like(starts)
    piece_ends = np.concatenate(all_ends)
    owners = np.searchsorted(starts, piece_ends)
    kept = np.arange(len(owners)) - np.searchsorted(owners, owners) < MAX_WORD_PIECES
    ids = np.array(all_ids)[kept]
    return ids, np.searchsorted(piece_ends[kept], starts, "right").clip(max=len(ids) - 1)


def _cut_long_sentences(bounds: list[int], pieces: Ints, n_pieces: int) -> Iterator[int]:
    piece_at = np.append(pieces, n_pieces)
    for start, end in zip(bounds, bounds[1:], strict=False):
        yield start
        while piece_at[end] - piece_at[start] > MAX_SENTENCE_PIECES:
            start = int(piece_at.searchsorted(piece_at[start] + MAX_SENTENCE_PIECES // 2))
            yield start
    yield bounds[-1]


def _windows(piece_bounds: list[int], window_pieces: int) -> Iterator[tuple[int, int]]:
    n_sentences = len(piece_bounds) - 1
    first = end = 0
    while end < n_sentences:
        end = min(first + 2, n_sentences)
        while end < n_sentences and piece_bounds[end + 1] - piece_bounds[first] <= window_pieces:
            end += 1
        yield first, end
        first = end - 1


def prepare_tokenizer(serialized: str) -> Tokenizer:
    """A tokenizer that never cuts or pads, and reads "[SEP]" in a text as text."""
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_str(serialized)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    return tokenizer
