import textwrap

import pytest

from spacy_tempjoint.models.sentences import sentence_starts


def split(text):
    starts = sentence_starts(text)
    return [text[a:b].strip() for a, b in zip(starts, [*starts[1:], None], strict=True)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Reyes left on Jan. 5.", "She came back."],
        ["It joined Acme Inc. in May.", "He works for Acme Inc.", "The firm grew."],
        ['"Why?" she asked.', "Nobody knew."],
        ["he fell.", "she called an ambulance."],
        ["HE FELL.", "SHE CALLED AN AMBULANCE."],
        ["See No. 5 at 3 p.m. on Tue., Jan. 11.", "Then go."],
    ],
)
def test_running_text(sentences):
    assert split(" ".join(sentences)) == sentences


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Patient admitted", "Surgery performed", "Discharged home"],
        ["- opened the valve", "- drained the tank"],
        ["1. The claim was filed.", "2. It was refused."],
        ["2021-09-14: claim filed", "2021-10-01: claim refused"],
    ],
)
def test_lists(lines, newline):
    assert split(newline.join(lines)) == lines


@pytest.mark.parametrize("width", [20, 35, 50, 72])
def test_hard_wrapping_changes_nothing(width):
    sentences = [
        "The committee met Sarah Lund in Oslo on 4 March 2021 and heard her evidence at length.",
        "It reported to Parliament in June.",
    ]
    wrapped = textwrap.fill(" ".join(sentences), width)
    assert [" ".join(sentence.split()) for sentence in split(wrapped)] == sentences
