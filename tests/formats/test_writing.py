import csv
import json
import re
import subprocess
import sys

import numpy as np
import pytest
import spacy
from spacy import displacy
from spacy.tokens import DocBin

import spacy_tempjoint as tj
from spacy_tempjoint.formats.table import _coarsely
from spacy_tempjoint.formats.timeml_reader import read_timeml
from spacy_tempjoint.sheet import edit_sheet

CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def test_table(doc):
    lines = [" ".join(line.split()) for line in tj.to_table(doc, "a\x07").splitlines()]
    assert lines[0] == "a\\u0007 (written 2023-06-14T09:30:00+02:00)"
    assert lines[3] == "1994 joined =Ada <b>& co\\u001b[2J joined Acme in 1994."
    assert lines[4].startswith("1994 to 2023-06-14 meeting ... ")
    assert lines[5].startswith("from 1994 leave (negated) She did not leave")
    assert "? DURATION a while" in lines and '=Ada works "at" Acme start 1994' in lines
    assert lines[-2:] == ["joined before meeting", "meeting before leave"]


@pytest.mark.parametrize(
    ("bound", "as_start", "as_end"),
    [
        ("2021-01-01", "2021", "2020"),
        ("2024-03-01", "2024-03", "2024-02"),
        ("2023-06-15", "2023-06-15", "2023-06-14"),
        ("2023-06-15T10:00", "2023-06-15T10:00", "2023-06-15T09:59"),
        ("0001-01-01", "0001", "BC0001"),
        ("-0043-03-15", "BC0044-03-15", "BC0044-03-14"),
    ],
)
def test_bounds_are_inclusive_and_no_finer_than_needed(bound, as_start, as_end):
    assert [_coarsely(np.datetime64(bound, "s"), n) for n in (0, 1)] == [as_start, as_end]


@pytest.mark.parametrize("suffix", ["txt", "jsonl", "csv", "tml"])
def test_text_formats_hold_no_control_characters(doc, tmp_path, suffix):
    doc.user_data["id"] = "\x1b]0;title\x07"
    tj.write_docs(doc, path := tmp_path / f"out.{suffix}")
    assert not CONTROLS.search(path.read_bytes().decode())


def test_jsonl_is_to_dict_with_an_id(doc, tmp_path):
    tj.write_docs([doc, doc], path := tmp_path / "out.jsonl")
    lines = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    assert lines == [{"id": n} | tj.to_dict(doc) for n in (0, 1)]


@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_is_a_formula(doc, tmp_path, delimiter):
    doc.user_data["id"] = "\t@SUM(A1)"
    tj.write_docs(doc, path := tmp_path / "out.csv")
    rows = list(csv.reader(path.read_text("utf-8").splitlines(), delimiter=delimiter))
    assert len(rows) == 5
    assert not [cell for row in rows for cell in row if re.match(r"\s*[-=+@]", cell)]


def test_rows_make_a_data_frame(doc):
    frame = pytest.importorskip("pandas").DataFrame(tj.to_rows(doc))
    assert list(frame.event) == ["joined", "meeting", "leave", '=Ada [works "at"] Acme']
    assert list(frame.kind) == ["event"] * 3 + ["fluent"]
    first = frame.iloc[0]
    assert (first.date, first.latest, first.confidence) == ("1994", "1995-01-01T00:00:00", 0.9)
    assert first.sentence.endswith("joined Acme in 1994.") and frame.fluent_start[3] == "1994"


def test_docbin_and_spans(doc, tmp_path):
    tj.write_docs(doc, path := tmp_path / "out.spacy")
    (loaded,) = DocBin().from_disk(path).get_docs(spacy.blank("en").vocab)
    assert tj.to_dict(loaded) == tj.to_dict(doc) and not doc.spans
    labels = {(span.text, span.label_) for span in loaded.spans["tempjoint"]}
    assert {("joined", "EVENT"), ("1994", "DATE"), ("Acme", "OBJECT")} <= labels
    assert "DURATION" in displacy.render(loaded, "span", options={"spans_key": "tempjoint"})


def test_writing_a_docbin_leaves_the_docs_own_entries_alone(doc, tmp_path):
    doc.user_data["id"], doc.spans["tempjoint"] = 1.5, [doc[:1]]
    tj.write_docs([doc, doc], path := tmp_path / "out.spacy")
    loaded = DocBin().from_disk(path).get_docs(spacy.blank("en").vocab)
    assert [each.user_data["id"] for each in loaded] == ["1.5", "1.5"]
    assert doc.user_data["id"] == 1.5 and list(doc.spans["tempjoint"]) == [doc[:1]]


def test_html_names_its_documents(doc, tmp_path):
    other = doc.copy()
    doc.user_data["id"], other.user_data["id"] = "first-report", "second-report"
    tj.write_docs([doc, other], path := tmp_path / "out.html")
    assert all(word in path.read_text("utf-8") for word in ("first-report", "second-report"))


def test_timeml_reads_back(doc, tmp_path):
    tj.write_docs(doc, path := tmp_path / "out.tml")
    back = read_timeml(path)
    assert (back.text, back.dct) == (doc.text.replace("\x1b", " "), doc._.dct)
    assert {id_: (tag.span, tag.attributes["status"]) for id_, tag in back.events.items()} == {
        e.id: ((e.start_char, e.end_char), e.status) for e in doc._.events
    }
    assert {id_: (tag.span, tag.attributes["value"]) for id_, tag in back.times.items()} == {
        t.id: ((t.start_char, t.end_char), t.value or "") for t in doc._.timexes
    }
    (gold,) = tj.read_labels(path).golds
    tj.write_docs(doc, tmp_path / "out.jsonl")
    (from_jsonl,) = tj.read_labels(tmp_path / "out.jsonl").golds
    assert len(gold.links) == 4 and gold.fluents[0].relation == 'works "at"'
    for layer in ("events", "times", "links", "fluents"):
        assert getattr(gold, layer) == getattr(from_jsonl, layer)


def test_timeml_is_valid_whatever_the_values(doc, corpora):
    etree = pytest.importorskip("lxml.etree")
    schema = etree.XMLSchema(file=str(corpora / "tempeval3" / "tml.xsd"))
    values = (
        "196 17 BC0212 BC0044-03-15 2019-Q3 1976-SU 2020-W53 2020-W53-WE 2023-06-14TMO PT30M PXY "
        "XXXX-08-17 PRESENT_REF P1.5D P2W3D P1DE XXXX-WXX-1TMO XXXX-XX-XXT09:30+05:30 FY1998 12000 "
        "2023-06-14T09:30:15.5Z XXXX-WXX-WE P1Y6M PT0.5S P1WE 2023-H1 T09:30"
    )
    for value in values.split():
        edit_sheet(doc)["timexes"][1]["value"] = value
        schema.assertValid(etree.fromstring(tj.to_timeml(doc, "<a&b>").encode()))
    schema.assertValid(etree.fromstring(tj.to_timeml(spacy.blank("en")("")).encode()))


def test_timeml_folder_keeps_every_document_inside_it(doc, tmp_path):
    docs = [doc.copy() for _ in range(3)]
    for each, id_ in zip(docs, ["../a.txt", "x/A.txt", ".."], strict=True):
        each.user_data["id"] = id_
    tj.write_docs(docs, tmp_path / "out", "timeml")
    names = {str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*")}
    assert names == {"out", "out/a.tml", "out/A~2.tml", "out/document.tml"}
    with pytest.raises(ValueError, match="Name a folder"):
        tj.write_docs(docs, tmp_path / "out.tml")


def test_output_takes_its_name_only_when_whole(doc, tmp_path):
    (path := tmp_path / "out.csv").write_text("earlier")

    def failing():
        yield doc
        assert path.read_text() == "earlier"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tj.write_docs(failing(), path)
    assert path.read_text() == "earlier" and list(tmp_path.iterdir()) == [path]


def test_the_package_imports_no_format_until_asked():
    code = "import sys, spacy_tempjoint; sys.exit('spacy_tempjoint.formats' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    assert all(hasattr(tj, name) for name in tj.__all__)
