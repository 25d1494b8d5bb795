import re
from pathlib import Path

import pytest

from spacy_tempjoint.times import TimeSpan, normalize, reconcile

MARK = re.compile(r"\[([^=\]]+)=([^\]]+)\]")


def read_examples():
    dct = None
    for line in Path(__file__).with_name("examples.txt").read_text("utf-8").splitlines():
        if line.startswith("@"):
            dct = None if line == "@ none" else line[2:]
        elif line and not line.startswith("#"):
            needs_tagger, direction, marked = re.fullmatch(
                r"(~ )?(?:(past|future): )?(.*)", line
            ).groups()
            yield pytest.param(marked, dct, direction, bool(needs_tagger), id=marked[:50])


def unmark(marked):
    spans = []
    for match in MARK.finditer(marked):
        start = len(MARK.sub(r"\1", marked[: match.start()]))
        spans.append(TimeSpan(start, start + len(match[1]), "DATE"))
    return MARK.sub(r"\1", marked), spans


@pytest.mark.parametrize(("marked", "dct", "direction", "needs_tagger"), list(read_examples()))
def test_example(marked, dct, direction, needs_tagger):
    text, gold = unmark(marked)
    for tagged in [gold] if needs_tagger else [gold, []]:
        spans = reconcile(text, tagged)
        readings = normalize(text, spans, dct=dct, directions=[direction] * len(spans))
        found = [
            (text[s.start : s.end], str(r.value)) for s, r in zip(spans, readings, strict=True)
        ]
        assert found == MARK.findall(marked)
