"""Benchmarks that need processes of their own: start-up, scale, hard input and workers."""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import workloads
from spacy.util import minibatch
from workloads import Texts

Row = tuple[str, str]

_SENTENCE = "The mayor resigned on Friday after a newspaper published the memos."
_MOST_CPU_SECONDS = 1800
_MOST_BYTES = 4 << 30
_PEAK = "int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) // 1024"
_FIRST_RESULT = f"""
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("tempjoint")
nlp({_SENTENCE!r})._.tlinks
print({_PEAK})
"""
_IMPORT = """
import spacy, spacy.pipeline, time
start = time.process_time()
import spacy_tempjoint.factories
print(time.process_time() - start)
"""
_AS_THE_COMMAND_DOES = f"""
import json, sys, time
from spacy_tempjoint.extractor import Job, load_extractor
from spacy_tempjoint.formats.entries import Entry
extractor = load_extractor(Job("jsonl"))
extractor(Entry(0, "", {_SENTENCE!r}))
for line in sys.stdin:
    start = time.process_time()
    for text in json.loads(line):
        outcome, _ = extractor(Entry(0, "", text))
        assert not isinstance(outcome, Exception), outcome
    print(json.dumps([time.process_time() - start, {_PEAK}]))
"""


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (_MOST_CPU_SECONDS,) * 2)
    resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES,) * 2)


def _python(code: str, given: str = "") -> str:
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, input=given, text=True, preexec_fn=_cap)


def _extract(*groups: list[str]) -> list[tuple[float, int]]:
    """CPU seconds for each group of texts, and the peak memory in MB after it."""
    printed = _python(_AS_THE_COMMAND_DOES, "\n".join(map(json.dumps, groups)))
    return [json.loads(line) for line in printed.splitlines()]


def start_up() -> Iterator[Row]:
    runs = []
    for _ in range(5):
        start = time.perf_counter()
        peak = _python(_FIRST_RESULT).strip()
        runs.append(time.perf_counter() - start)
    yield "First result, from starting Python to its exit", f"{median(runs):.2f} s, {peak} MB"
    yield "Added to `spacy.blank` by being installed", f"{1000 * float(_python(_IMPORT)):.0f} ms"


def scale(news: Texts, n_streamed: int) -> Iterator[Row]:
    book, entries = workloads.book(news, 1_000_000), workloads.chronology(5000)
    for name, text in (("1,000,000 characters of news", book), ("5,000 dated entries", entries)):
        pieces = [text[start : start + 10_000] for start in range(0, len(text), 50_000)]
        (short, _), (long, peak) = _extract(pieces, [text])
        ratio = (long / len(text)) / (short / sum(map(len, pieces)))
        yield name, f"{long:.1f} s, {peak} MB; {ratio:.2f} times the cost of it in short pieces"
    sentences = (text for text, _ in cycle(workloads.first_sentences(news)))
    stream = [f"Ref{i}: {text[:60]}" for i, text in enumerate(islice(sentences, n_streamed))]
    tenths = _extract(*minibatch(stream, n_streamed // 10))
    peaks = ", ".join(str(peak) for _, peak in tenths[1::2])
    yield f"A stream of {n_streamed:,} documents", f"After each fifth: {peaks} MB"


def hard_input(news: Texts) -> Iterator[Row]:
    quarters, wholes = (workloads.hard_inputs(news, size) for size in (0.25, 1))
    for name, text in wholes.items():
        (quarter, _), (whole, peak) = _extract([quarters[name]], [text])
        yield name, f"{whole:.1f} s, {peak} MB; {whole / quarter:.1f} times a quarter of it"


def command_line(news: Texts) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        for name, texts in (("all", news), ("even", news[::2]), ("odd", news[1::2])):
            lines = (json.dumps({"text": text, "date": date}) for text, date in texts)
            Path(folder, f"{name}.jsonl").write_text("\n".join(lines))

        def wall_seconds(*runs: str) -> float:
            start = time.perf_counter()
            command = [sys.executable, "-m", "spacy_tempjoint", "extract", "--format", "jsonl"]
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            processes = [subprocess.Popen(command + r.split(), cwd=folder, **quiet) for r in runs]
            assert {process.wait() for process in processes} == {0}
            return time.perf_counter() - start

        one, two = (wall_seconds(f"all.jsonl --workers {n}") for n in (1, 2))
        apart = wall_seconds("even.jsonl", "odd.jsonl")
    yield f"`tempjoint extract`, {len(news)} articles", f"{len(news) / one:.1f} articles a second"
    yield "`--workers 2`", f"{one / two:.2f} times one; {apart / two:.0%} of two separate processes"
