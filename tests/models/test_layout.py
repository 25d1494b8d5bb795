import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_tempjoint import SMALL_MODEL
from spacy_tempjoint.models.candidates import MAX_PARTNERS, nearby_event_pairs
from spacy_tempjoint.models.layout import lay_out, prepare_tokenizer

TOKENIZER = prepare_tokenizer(
    (SMALL_MODEL / "tempjoint_encoder" / "tokenizer.json").read_text("utf-8")
)
FRAGMENTS = [
    "She left",
    ". ",
    "\n",
    "\n\n",
    " ",
    "1806–1813",
    "[SEP]",
    "\u200b",
    "漢字" * 9,
    "word " * 70,
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=5), max_size=25).map("".join))
def test_every_word_has_a_row_and_adjacent_sentences_share_a_window(text):
    layout = lay_out(text, TOKENIZER, 144)
    covered = "".join(text[a:b] for a, b in zip(layout.starts, layout.ends, strict=True))
    assert covered == "".join(text.split())
    if not layout.n_words:
        return
    assert max(map(len, layout.window_ids)) <= 256
    words = np.arange(layout.n_words)
    windows, rows = layout.window_of(words), layout.rows(words)
    ends = layout.window_rows + [len(ids) for ids in layout.window_ids]
    assert (layout.window_rows[windows] < rows).all() and (rows < ends[windows] - 1).all()
    previous_sentence_starts = np.searchsorted(layout.sentences, layout.sentences - 1)
    assert layout.share_window(previous_sentence_starts, words).all()


@pytest.mark.parametrize("separator", [". ", "\n", " "])
def test_a_row_holds_the_first_piece_of_its_word(separator):
    text = separator.join(["Engineers unbolted the 1968 girder"] * 80)
    layout = lay_out(text, TOKENIZER, 144)
    ids = np.concatenate(layout.window_ids)[layout.rows(np.arange(layout.n_words))]
    words = (text[a:b] for a, b in zip(layout.starts, layout.ends, strict=True))
    assert ids.tolist() == [TOKENIZER.encode(word).ids[1] for word in words]


def test_event_pairs_are_those_of_adjacent_sentences_up_to_the_cap():
    layout = lay_out("a b c. d e. f g. " + "h " * 40, TOKENIZER, 144)
    events = np.arange(layout.n_words)
    expected = [
        [i, j]
        for i in events
        for j in events
        if 0 < j - i <= MAX_PARTNERS and layout.sentences[j] - layout.sentences[i] <= 1
    ]
    assert nearby_event_pairs(layout, events).tolist() == expected
