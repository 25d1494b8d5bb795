import re
from collections import Counter

import pytest

from spacy_tempjoint.training.generated import generate
from spacy_tempjoint.training.generated.lexicon import inflect, records, sections
from spacy_tempjoint.training.generated.passages import write_markup
from spacy_tempjoint.training.gold import DOCUMENT_DATE
from spacy_tempjoint.training.markup import parse_passage

TOPICS = [name for name in records("topics_*.txt") if "." not in name]
FRAMES = [
    "order",
    "chain",
    "story",
    "unreal",
    "dating",
    "chronology",
    "timing",
    "fluent",
    "idiom",
    "backward",
    "overlap",
    "biography",
    "newsline",
    "casework",
    "everyday",
]


@pytest.fixture(scope="module")
def sample():
    return list(generate(1500, seed=0))


def test_the_seed_decides_the_passages(sample):
    assert len({gold.id for gold in sample}) == 1500
    assert list(generate(50, seed=0)) == sample[:50]
    assert not {gold.text for gold in generate(50, seed=1)} & {gold.text for gold in sample[:50]}


@pytest.mark.parametrize("kind", FRAMES)
def test_every_frame_expands_to_clean_text(kind):
    for number, frame in enumerate(dict.fromkeys(sections("rules_*.txt")[kind])):
        for seed in range(number, number + 6):
            markup = write_markup(frame, TOPICS[seed % len(TOPICS)], seed, seed % 2)
            text = parse_passage(markup).text
            assert not re.search(r"[<>{}\[\]|^*]|//|\$[a-z]|%[A-Za-z]|  ", text), markup


def test_spans_are_whole_words_and_links_join_them(sample):
    for gold in sample:
        for start, end in gold.events:
            assert re.fullmatch(r"[\w/-]+", gold.text[start:end]), gold.text
        for start, end in gold.times:
            assert not re.match(r"(on|in|at(?! least)|by|for|since) | ", gold.text[start:end]), (
                gold.text
            )
        spans = {*gold.events, *gold.times, DOCUMENT_DATE}
        assert all({link.source, link.target} <= spans for link in gold.links)
        assert all(time in gold.times for fluent in gold.fluents for time, _ in fluent.roles)


def test_text_order_does_not_give_the_label(sample):
    labels = Counter(
        link.labels[0] for gold in sample for link in gold.links if link.target in gold.events
    )
    assert 0.35 < labels["BEFORE"] / (labels["BEFORE"] + labels["AFTER"]) < 0.65


def test_twins_differ_only_in_the_cue():
    frame = "<X.clause 2> (before//after) <Y.clause (3//1)>."
    for seed, topic in enumerate(TOPICS):
        one, other = (parse_passage(write_markup(frame, topic, seed, side)) for side in (0, 1))
        assert one.text.replace(" before ", " after ") == other.text
        assert (one.links[0].labels, other.links[0].labels) == (("BEFORE",), ("AFTER",))


def test_order_agrees_with_iso_dates(sample):
    checked = 0
    for gold in sample:
        written = {d.event: gold.text[slice(*d.time)] for d in gold.datings if d.holds}
        dates = {e: t for e, t in written.items() if re.fullmatch(r"\d{4}(-\d\d-\d\d)?", t)}
        for link in gold.links:
            first, second = dates.get(link.source), dates.get(link.target)
            if link.labels == ("VAGUE",):  # Events of two passages that were joined.
                continue
            if first and second and first != second and len(first) == len(second):
                assert link.labels == ("BEFORE" if first < second else "AFTER",), gold.text
                checked += 1
    assert checked > 30


@pytest.mark.parametrize(
    "forms",
    [
        "stop stops stopped stopped stopping",
        "deny denies denied denied denying",
        "agree agrees agreed agreed agreeing",
        "die dies died died dying",
        "admit admits admitted admitted admitting",
        "veto vetoes vetoed vetoed vetoing",
        "write writes wrote written writing",
        "quit quits quit quit quitting",
    ],
)
def test_inflection(forms):
    assert list(inflect(forms.split()[0]).values()) == forms.split()


def test_the_vocabulary_is_wide(sample):
    assert len({gold.text[slice(*span)] for gold in sample for span in gold.events}) > 1000
