import functools
import gc
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from spacy.vocab import Vocab
from typer.testing import CliRunner

import spacy_tempjoint as tj
from spacy_tempjoint import extractor
from spacy_tempjoint.cli import app, workers
from spacy_tempjoint.collector import collector_paused

TEXT = "The mayor resigned on Friday after a newspaper published the memos."


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def extract(arguments, stdin=None):
    return CliRunner().invoke(app, ["extract", *arguments.split()], stdin, catch_exceptions=False)


def lines(n, start=0):
    """Ids repeat, and so do whole records."""
    records = ({"id": i % 30, "text": f"It fell in {1900 + i % 30}."} for i in range(start, n))
    return "".join(json.dumps(record) + "\n" for record in records)


def before_each_document(monkeypatch, action):
    make = extractor.entry_doc
    monkeypatch.setattr(
        extractor, "entry_doc", lambda nlp, entry: action(entry) or make(nlp, entry)
    )


def test_the_command_gives_what_python_gives(nlp):
    result = extract("- --date 14.06.2023 --format jsonl", TEXT)
    doc = nlp(tj.make_doc(nlp, TEXT, "2023-06-14"))
    assert json.loads(result.stdout) == {"id": "stdin"} | tj.to_dict(doc)
    assert (result.exit_code, result.stderr) == (0, "")
    table = extract("- --date 2023-06-14", TEXT).stdout
    assert table == tj.to_table(doc, "stdin") and "2023-06-09" in table


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "tml", "html", "spacy"])
def test_each_output_is_the_same_from_python_and_has_the_fluent(nlp, suffix):
    fluent = {"relation": "stewardship", "subject": "Ada", "object": "Acme"}
    Path("in.jsonl").write_text(
        json.dumps({"text": "Ada ran Acme from 1994 to 2003.", "fluents": [fluent]})
    )
    assert extract(f"in.jsonl --output a.{suffix}").exit_code == 0
    tj.write_docs(nlp.pipe(tj.read_docs(nlp, "in.jsonl")), f"b.{suffix}")
    written = Path(f"a.{suffix}").read_bytes()
    assert written == Path(f"b.{suffix}").read_bytes()
    if suffix in ("csv", "html"):
        assert b"stewardship" in written
    else:
        again = json.loads(extract(f"a.{suffix} --format jsonl").stdout)
        assert again["fluents"][0]["relation"] == "stewardship"


def test_settings_reach_the_component():
    text = "It closed on 01/02/2024 and opened later."
    assert "--date-order" in extract("-", text).stderr
    output = json.loads(extract("- -f jsonl --date-order dmy --min-score 1", text).stdout)
    assert output["timexes"][0]["value"] == "2024-02-01"
    assert all(link["score"] == 1 for link in output["tlinks"])


def test_a_bad_record_is_reported_and_the_rest_go_on():
    Path("in\x1b.jsonl").write_text(lines(1) + "oops\n" + lines(1))
    result = extract("in\x1b.jsonl -o out.jsonl")
    assert result.exit_code == 1 and len(Path("out.jsonl").read_text().splitlines()) == 2
    assert result.stderr.startswith("error: in\\u001b.jsonl:2: ")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--date yesterday", "'yesterday'"),
        ("--format pdf", "one of table"),
        ("--output out.pdf", "does not say"),
        ("--output nowhere/out.csv", "does not exist"),
        ("--model nowhere", "'nowhere'"),
        ("--scheme x", "one of default"),
        ("--encoding klingon", "not an encoding"),
        ("--manifest none.csv", "none.csv: No such"),
        ("--resume", "needs JSONL"),
    ],
)
def test_bad_options_stop_the_run(arguments, cause):
    result = extract(f"- {arguments}", TEXT)
    assert (result.exit_code, result.stdout) == (2, "") and cause in result.stderr
    assert not os.listdir()


def test_output_never_replaces_an_input():
    Path("in").mkdir()
    Path("in/a.tml").write_text(content := "<TimeML><TEXT>It fell.</TEXT></TimeML>")
    Path("link.tml").symlink_to("in/a.tml")
    for arguments in ("in/a.tml -o in/a.tml", "in -o link.tml", "in -f timeml -o in"):
        result = extract(arguments)
        assert result.exit_code == 2 and "one of the inputs" in result.stderr
    assert Path("in/a.tml").read_text() == content and sorted(os.listdir()) == ["in", "link.tml"]


def test_a_run_that_reads_nothing_keeps_the_earlier_output():
    Path("out.jsonl").write_text("earlier")
    assert extract("missing.txt -o out.jsonl").exit_code == 1
    assert Path("out.jsonl").read_text() == "earlier" and os.listdir() == ["out.jsonl"]


def test_workers_give_the_same_output_in_order():
    Path("in.jsonl").write_text(lines(40) + "oops\n" + lines(30))
    one, two = (extract(f"in.jsonl -f jsonl --workers {n}") for n in (1, 2))
    assert (one.stdout, one.stderr, one.exit_code) == (two.stdout, two.stderr, two.exit_code)
    assert len(one.stdout.splitlines()) == 70


def test_a_long_run_keeps_no_old_vocabulary(monkeypatch):
    def count_vocabularies():
        return sum(type(each) is Vocab for each in gc.get_objects())

    Path("in.jsonl").write_text(lines(4))
    monkeypatch.setattr(extractor, "_MOST_STRINGS", 0)
    extract("in.jsonl -f jsonl")
    gc.collect()
    before = count_vocabularies()
    with collector_paused():
        assert extract("in.jsonl -f jsonl").exit_code == 0
        assert count_vocabularies() == before


def test_a_dead_worker_is_reported(monkeypatch):
    monkeypatch.setattr(
        workers, "_start_worker", functools.partial(signal.raise_signal, signal.SIGKILL)
    )
    Path("in.jsonl").write_text(lines(40))
    result = extract("in.jsonl -o out.jsonl --workers 2")
    assert result.exit_code == 2 and "A worker died, at or after in.jsonl:1" in result.stderr
    assert not Path("out.jsonl").exists()


def test_resume_after_a_kill(monkeypatch):
    Path("in.jsonl").write_text(text := lines(2) + "oops\n" + lines(33, 2))
    partial, arguments = Path("out.jsonl.partial"), "- --input-format jsonl -o out.jsonl"
    command = [sys.executable, "-m", "spacy_tempjoint", "extract", *arguments.split()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write((lines(2) + "oops\n").encode())
        process.stdin.flush()
        # The error is reported only after the two documents before it are written.
        assert b"stdin:3" in process.stderr.readline()
        process.send_signal(signal.SIGKILL)
    assert not Path("out.jsonl").exists()
    partial.write_bytes(partial.read_bytes() + b'{"id": 2, "te')

    assert "had --scheme default" in extract(f"{arguments} --resume --scheme matres", text).stderr
    assert "input has changed" in extract(f"{arguments} --resume", lines(1)).stderr
    wanted, seen = extract("in.jsonl -f jsonl").stdout, []
    before_each_document(monkeypatch, seen.append)
    assert extract(f"{arguments} --resume", text).exit_code == 1
    assert Path("out.jsonl").read_text() == wanted and len(seen) == 31
    assert sorted(os.listdir()) == ["in.jsonl", "out.jsonl"]
