"""Times tempjoint beside en_core_web_sm, on one core and on text that it was not trained on.

    python benchmarks/speed.py corpora

Times are CPU seconds of this process, so compare only the ratios within one run.
"""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import random
import subprocess
import sys
import time
import warnings
from collections import Counter
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_tempjoint import make_doc, to_dict
from spacy_tempjoint.formats.timeml_reader import read_timeml
from spacy_tempjoint.models.sentences import sentence_starts

Texts = list[tuple[str, str | None]]

FIRST_RESULT = """
import time, spacy
nlp = spacy.blank("en")
nlp.add_pipe("tempjoint")
nlp("The mayor resigned on Friday after a newspaper published the memos.")._.tlinks
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(f"{time.process_time():.2f} s, {int(peak.split()[1]) // 1024} MB")
"""


def seconds(work: Callable, *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def first_sentence(text: str) -> str:
    return text[: [*sentence_starts(text), len(text)][1]]


def chronology(n_entries: int) -> str:
    rng = random.Random(0)
    entries = ["Claim filed", "Court heard the appeal", "Inspector visited and took samples"]
    days = (date(2001, 1, 1) + timedelta(3 * i) for i in range(n_entries))
    return "\n".join(f"{day}: {rng.choice(entries)}." for day in days)


def workloads(silver: Path, n_articles: int, book_characters: int) -> dict[str, Texts]:
    paths = sorted(silver.glob("*.tml"))
    random.Random(0).shuffle(paths)
    articles = [(source.text, source.dct) for source in map(read_timeml, paths[:800])]
    sentences = [(first_sentence(text), dct) for text, dct in articles[-300:]]
    book = "\n\n".join(text for text, _ in articles)[:book_characters]
    return {
        "news articles": articles[:n_articles],
        "single sentences": sentences,
        "chronology of 1,000 entries": [(chronology(1000), None)],
        f"one text of {len(book):,} characters": [(book, None)],
    }


def run(nlp: Language, texts: Texts, docs: list[Doc]) -> None:
    docs.extend(nlp.pipe(make_doc(nlp, text, dct) for text, dct in texts))


def call_each(nlp: Language, texts: Texts) -> None:
    for text, dct in texts:
        nlp(make_doc(nlp, text, dct))


def print_stages(nlp: Language, texts: Texts) -> None:
    stages: Counter[str] = Counter()
    for text, dct in texts:
        stages["tokenizer"] += seconds(make_doc, nlp, text, dct)
        doc = make_doc(nlp, text, dct)
        for name, component in nlp.get_pipe("tempjoint").pipeline.pipeline:
            stages[name.removeprefix("tempjoint_")] += seconds(component, doc)
    total = stages.total()
    print("  stages: " + ", ".join(f"{name} {part / total:.0%}" for name, part in stages.items()))


def print_reading(docs: list[Doc], pipeline_seconds: float) -> None:
    readers = {
        "tlinks": lambda: [doc._.tlinks for doc in docs],
        "timeline": lambda: [list(doc._.timeline) for doc in docs],
        "to_dict": lambda: [to_dict(doc) for doc in docs],
        "DocBin": lambda: DocBin(store_user_data=True, docs=docs).to_bytes(),
    }
    shares = (f"{name} +{seconds(read) / pipeline_seconds:.0%}" for name, read in readers.items())
    print("  reading: " + ", ".join(shares))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--articles", type=int, default=100)
    parser.add_argument("--book", type=int, default=200_000, help="characters in the long text")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", ".*date_order")

    ours, baseline = spacy.blank("en"), spacy.load("en_core_web_sm")
    ours.add_pipe("tempjoint")
    loads = workloads(options.corpora / "tempeval3" / "silver", options.articles, options.book)
    for nlp in (ours, baseline):
        call_each(nlp, loads["single sentences"][:50])
    for name, texts in loads.items():
        docs: list[Doc] = []
        ours_seconds, baseline_seconds = (
            seconds(run, ours, texts, docs),
            seconds(run, baseline, texts, []),
        )
        print(
            f"{name}: {sum(map(len, docs)) / ours_seconds:,.0f} tokens/s with nlp.pipe, "
            f"{baseline_seconds / ours_seconds:.2f} times en_core_web_sm"
        )
        if len(texts) > 1:
            each, baseline_each = (seconds(call_each, nlp, texts) for nlp in (ours, baseline))
            print(
                f"  nlp(text): {1000 * each / len(texts):.1f} ms, {baseline_each / each:.2f} times"
            )
        print_stages(ours, texts)
        print_reading(docs, ours_seconds)
        print(f"  proved optimal: {sum(doc._.timeline.exact for doc in docs)} of {len(docs)}")
    if sys.platform == "linux":
        first = subprocess.check_output([sys.executable, "-c", FIRST_RESULT], text=True)
        print(f"first result from starting Python: {first}", end="")


if __name__ == "__main__":
    main()
