"""The texts that the benchmarks run on. None of them was trained on."""

import random
from datetime import date, timedelta
from pathlib import Path

from spacy_tempjoint.formats.timeml_reader import read_timeml
from spacy_tempjoint.models.sentences import sentence_starts
from spacy_tempjoint.training.distillation.texts import silver_files

Texts = list[tuple[str, str | None]]
"""Each with its date."""

_ENTRIES = ["Claim filed", "Court heard the appeal", "Inspector visited and took samples"]
_VERBS = ["ran", "jumped", "paid", "wrote", "left", "called", "fell", "signed", "returned"]


def articles(corpora: Path) -> Texts:
    paths = silver_files(corpora, held_out=True)
    random.Random(0).shuffle(paths)
    return [(source.text, source.dct) for source in map(read_timeml, paths)]


def first_sentences(texts: Texts) -> Texts:
    return [(text[: [*sentence_starts(text), len(text)][1]], dct) for text, dct in texts]


def book(texts: Texts, n_characters: int) -> str:
    return "\n\n".join(text for text, _ in texts)[:n_characters]


def _days(n: int) -> list[date]:
    return [date(1981, 1, 1) + timedelta(3 * i) for i in range(n)]


def chronology(n_entries: int) -> str:
    rng = random.Random(0)
    return "\n".join(f"{day}: {rng.choice(_ENTRIES)}." for day in _days(n_entries))


def hard_inputs(news: Texts, scale: float) -> dict[str, str]:
    """At a scale of 1, the sizes that their names give."""
    rng = random.Random(0)
    verbs = rng.choices(_VERBS, k=int(500 * scale))
    days = rng.sample(_days(2000), int(2000 * scale))
    claims = (
        f"He {a} on {rng.choice(days)} after she {b} on {rng.choice(days)}, before he {a}."
        for a, b in zip(verbs, reversed(verbs), strict=True)
    )
    return {
        "500 verbs in one sentence": f"She {', '.join(verbs)}.",
        "a table of 2,000 dates": "\n".join(f"{i} | {day} | paid" for i, day in enumerate(days)),
        "500 sentences that contradict their dates": " ".join(claims),
        "a megabyte with no full stop": " ".join(book(news, int(1e6 * scale)).split()).replace(
            ".", ""
        ),
        "a run of 50,000 marks": "".join(rng.choices("!?-*()", k=int(50_000 * scale))),
    }
