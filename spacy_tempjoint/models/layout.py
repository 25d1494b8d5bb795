"""Cuts a text into words, sentences and overlapping windows of word pieces.

Training and inference share this one function. Words are runs of letters and digits, or single
marks, whatever the host pipeline's tokens are: "1806–1813" is three words.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain, pairwise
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
        first = np.minimum(self.ends.searchsorted(offsets[:, 0], "right"), self.n_words - 1)
        last = np.maximum(self.starts.searchsorted(offsets[:, 1]) - 1, first)
        return np.array([first, last]).T

    def window_of(self, words: Ints) -> Ints:
        """The first window that holds each word: the one with the most text before it."""
        return self.window_ends.searchsorted(words, "right")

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
    starts, ends = _spans(map(re.Match.span, _WORD.finditer(text))).T
    if not len(starts):
        return Layout(starts, starts, starts, starts, starts, starts, starts, [])
    opening, closing = _special_ids(tokenizer)
    ids, pieces = _word_pieces(text, tokenizer, starts)
    first_words = {0, *starts.searchsorted(sentence_starts(text)).tolist()} - {len(starts)}
    bounds = [*sorted(first_words), len(starts)]

    # Word pieces do not show line breaks, so a separator marks the end of an unpunctuated line.
    after_open = [i for i in bounds[1:-1] if text[ends[i - 1] - 1] not in _SENTENCE_END_MARKS]
    if after_open:
        separators = pieces[after_open]
        ids = np.insert(ids, separators, closing)
        pieces = pieces + separators.searchsorted(pieces, "right")

    bounds = list(_cut_long_sentences(bounds, pieces, len(ids)))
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
        np.arange(len(bounds) - 1).repeat([end - start for start, end in pairwise(bounds)]),
        pieces,
        word_ranges[:, 0],
        word_ranges[:, 1],
        np.array([0, *accumulate(map(len, window_ids[:-1]))]),
        window_ids,
    )


@lru_cache(maxsize=4)
def _special_ids(tokenizer: Tokenizer) -> list[int]:
    """The pieces that open and close a window."""
    return tokenizer.encode("").ids


def _word_pieces(text: str, tokenizer: Tokenizer, starts: Ints) -> tuple[Ints, Ints]:
    """The ids of the pieces, and the index among them of each word's first piece."""
    all_ids: list[int] = []
    all_ends = []
    for chunk in _TOKENIZER_CHUNK.finditer(text):
        encoding = tokenizer.encode(chunk[0], add_special_tokens=False)
        all_ids += encoding.ids
        all_ends.append(_spans(encoding.offsets)[:, 1] + chunk.start())
    if not all_ids:  # Tokenizers drop control characters, yet every word needs a row.
        return np.array(_special_ids(tokenizer)[1:]), np.zeros_like(starts)
    piece_ends = np.concatenate(all_ends)
    owners = starts.searchsorted(piece_ends)
    kept = np.arange(len(owners)) - owners.searchsorted(owners) < MAX_WORD_PIECES
    ids = np.array(all_ids)[kept]
    return ids, np.minimum(piece_ends[kept].searchsorted(starts, "right"), len(ids) - 1)


def _cut_long_sentences(bounds: list[int], pieces: Ints, n_pieces: int) -> Iterator[int]:
    piece_at = np.concatenate([pieces, [n_pieces]])
    for start, end in pairwise(bounds):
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
