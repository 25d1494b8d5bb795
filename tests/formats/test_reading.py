import json
import random
import re
from datetime import date, timedelta
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin, Span

from spacy_tempjoint import InputError, read_docs
from spacy_tempjoint.formats.entries import Entry, ReadOptions
from spacy_tempjoint.formats.file_dates import date_in_name
from spacy_tempjoint.formats.reading import Inputs

CLEAN = 'id,date,text\na,2023-06-14,"It rained; then, ""at last"", it stopped."\nb,,Café\n'
WANTED = [("a", "2023-06-14", 'It rained; then, "at last", it stopped.'), ("b", None, "Café")]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def blank():
    return spacy.blank("en")


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def read(paths, **options):
    return [
        (item.id, item.date, item.text) if isinstance(item, Entry) else str(item)
        for item in Inputs(paths, ReadOptions(**options))
    ]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "Text\nExported on Monday, by us\n,,\n" + CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN + CLEAN.splitlines()[0],
        'sep=;\nID;Date; TEXT \na;14.06.2023;"It rained; then, ""at last"", it stopped."\nb;;Café',
        'text\tid\tdate\nIt rained; then, "at last", it stopped.\ta\t6/14/2023\nCafé\tb\t\t\n',
        'id, date, text\na, "Jun 14, 2023", "It rained; then, ""at last"", it stopped."\nb, , Café',
        CLEAN.replace("2023-06-14", "2023-06-14 00:00:00"),
        CLEAN.replace("2023-06-14", "14-Jun-2023"),
    ],
)
def test_spreadsheets_give_the_clean_result(content):
    assert read(write("in.csv", content)) == WANTED


def test_columns_are_named_by_option():
    write("in.csv", CLEAN.replace("id,date,text", "Ref,Report date,Body"))
    assert read("in.csv", text_column="body", id_column="REF", date_column="report_date") == WANTED
    assert re.match(r"in.csv:1: .*'Body'.*--text-column", read("in.csv")[0])
    with pytest.warns(UserWarning, match="'Report date' is not used"):
        read("in.csv", text_column="body")


def test_one_column_keeps_its_commas():
    assert read(write("in.csv", "text\nRain, then sun\n")) == [("in.csv:2", None, "Rain, then sun")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"x,01/02/2024,Hi", "--date-order"),
        (b"x,2023-02-30,Hi", "'2023-02-30'"),
        (b"x,45091,Hi", "spreadsheet"),
        (b"x,,Rain, then sun", "quotes around"),
        (b"x", "this row has 1"),
        (b'x,,"Never closed', "quotes do not match"),
        (b"x,,Caf\xe9", "--encoding"),
    ],
)
def test_a_bad_row_costs_only_itself(row, cause):
    write("in.csv", b'id,date,text\na,,"Two\nlines"\n' + row + b'\nb,,Next\nc,,"Last, too"\n')
    first, error, *rest = read("in.csv")
    assert [first[0], *(entry[0] for entry in rest)] == ["a", "b", "c"]
    assert error.startswith("in.csv:4: ") and cause in error


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "not JSON"),
        ("[1]", "not an object"),
        ("[" * 100_000, "nested"),
        ('{"body": "x"}', "--text-column"),
        ('{"text": 3}', "must be a string"),
        ('{"text": "\\ud83d"}', "half of a character"),
        ('{"text": "x", "id": []}', "id must be"),
        ('{"text": "x", "date": "June 2023"}', "not a complete date"),
        ('{"text": "x", "fluents": [{}]}', "A fluent is like"),
        (
            '{"text":"x x","fluents":[{"relation":"r","subject":"x","object":"x"}]}',
            "more than once",
        ),
        ('{"text":"x","fluents":[{"relation":"r","subject":"x","object":[0,9]}]}', "1 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_costs_only_itself(line, cause):
    write(
        "in.jsonl", f'{{"Text": "a\u2028b", "id": 0}}\r\n\n{line}\n{{"text": "c", "dct": 20230614}}'
    )
    first, error, last = read("in.jsonl", date="1 May 2020")
    assert (first, last) == ((0, "2020-05-01", "a\u2028b"), ("in.jsonl:4", "2023-06-14", "c"))
    assert error.startswith("in.jsonl:3: ") and cause in error


@pytest.mark.parametrize(
    "subject", ["Ada Fenn", [0, 8], [0.0, "9"], {"start": 0, "end": 8}, {"text": "Ada Fenn"}]
)
def test_fluents_by_words_or_offsets(blank, subject):
    fluents = [{"relation": "employer", "subject": subject, "object": "Acme"}]
    write(
        "in.jsonl", json.dumps({"text": "Ada\xa0Fenn left Acmeville for Acme.", "fluents": fluents})
    )
    ((fluent,),) = [doc._.fluents for doc in read_docs(blank, "in.jsonl")]
    assert (fluent.subject.text, fluent.object.start_char) == ("Ada\xa0Fenn", 28)


def test_text_is_kept_as_given():
    assert read(write("a.txt", "\ufeff One.\r\nTwo.\r\n"))[0][2] == " One.\r\nTwo.\r\n"
    for encoding in ("cp1252", "utf-16"):
        write("a.txt", "One.\nCafé".encode(encoding))
        assert read("a.txt", encoding=encoding)[0][2] == "One.\nCafé"
        assert f"--encoding {encoding}" in read("a.txt")[0]


def test_dates_in_names_agree_with_the_calendar():
    rng = random.Random(0)
    for spelling in (
        "%Y-%m-%d",
        "r_%Y_%m_%d_v2",
        "%Y%m%dT0930",
        "%d%b%Y",
        "x %B %d, %Y",
        "%d.%m.%Y",
    ):
        for _ in range(20):
            day = date(1950, 1, 1) + timedelta(rng.randrange(30000))
            assert date_in_name(Path(day.strftime(spelling) + ".txt"), "dmy") == day.isoformat()
    for name in ("case-20231345", "report-2023", "v1.2.3", "123456789", "dismay 3 2020"):
        assert date_in_name(Path(name), "auto") is None
    for name in ("01-02-2024", "2023-02-30", "2023-06-14_2023-06-15"):
        with pytest.raises(InputError, match="--no-name-dates"):
            date_in_name(Path(name), "auto")


def test_a_folder_takes_dates_from_manifest_then_name_then_option():
    for name in ("10.txt", "9.TXT", "sub/a-2020-01-02.txt", "sub/b-2020-01-03.txt", ".hidden.txt"):
        write(f"in/{name}", "x")
    write("in/scan.pdf", "x")
    write("in/manifest.csv", "File;Date\n9;3 May 2021\nsub\\a-2020-01-02.txt;2021-05-04\ngone.txt;")
    with pytest.warns(UserWarning) as caught:
        dates = [entry[1] for entry in read("in", date="2019-01-01")]
    assert dates == ["2021-05-03", "2019-01-01", "2021-05-04", "2020-01-03"]
    assert ["1 .pdf" in str(caught[0].message), "gone.txt" in str(caught[1].message)] == [True] * 2
    assert read("in/sub/b-2020-01-03.txt", date="2019-01-01")[0][1] == "2019-01-01"
    assert read("in/sub", name_dates=False)[0][1] is None


@pytest.mark.parametrize(
    "doctype",
    [
        '[<!ENTITY e SYSTEM "private.txt">]',
        'SYSTEM "entities.dtd"',
        '[<!ENTITY a "ha"><!ENTITY e "&a;&a;&a;&a;">]',
    ],
)
def test_xml_entities_are_refused(doctype):
    write("private.txt", "private")
    write("entities.dtd", '<!ENTITY e "private">')
    write("a.tml", f"<!DOCTYPE TimeML {doctype}><TimeML><TEXT>&e;</TEXT></TimeML>")
    (error,) = read("a.tml")
    assert error.startswith("a.tml:1: The XML entity")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tml", "<TimeML>\n<TEXT>a & b</TEXT></TimeML>", "a.tml:2: This is not valid XML"),
        ("a.xml", "<feed>x</feed>", "a.xml: This XML is not TimeML"),
        ("a.spacy", "x", "a.spacy: This is not a whole spaCy DocBin"),
        ("a.xlsx", "x", "a.xlsx: .xlsx is not read"),
    ],
)
def test_a_bad_file_costs_only_itself(name, content, message):
    error, missing, good = read([write(name, content), "missing.txt", write("b.txt", "x")])
    assert error.startswith(message) and missing.startswith("missing.txt: No such") and good


def test_timeml_dialects(corpora):
    entries = read(corpora / "timeml-dialects")
    days = ["2013-10-16", "2006-09-07", "1989-11-02", "1998-01-08", "1998-02-13", "1998-02-27"]
    assert sorted(entry[1][:10] for entry in entries) == sorted(days)
    assert all(len(entry[2]) > 500 and "<" not in entry[2] for entry in entries)


def test_docbin_keeps_tokens_and_entities(blank, doc):
    doc.ents = [Span(doc, 0, 2, "PERSON")]
    DocBin(store_user_data=True, docs=[doc]).to_disk("in.spacy")
    (read_back,) = read_docs(blank, "in.spacy")
    assert [ent.text for ent in read_back.ents] == [doc[:2].text]
    assert (read_back._.dct, read_back._.fluents[0].object.text) == (doc._.dct, "Acme")


def test_long_runs_never_reach_the_tokenizer(blank, monkeypatch):
    rng, tokenizer, seen = random.Random(0), blank.tokenizer, []
    monkeypatch.setattr(blank, "tokenizer", lambda text: seen.append(text) or tokenizer(text))
    for _ in range(30):
        pieces = ["It rained.", " ", "  ", "\n", "(" * 5000, "a,b" * 40]
        text = "".join(rng.choices(pieces, k=8))
        assert next(read_docs(blank, write("a.txt", text))).text == text
    assert max(len(run) for text in seen for run in text.split()) < 80


def test_errors_raise_unless_they_are_taken(blank):
    write("in.jsonl", 'oops\n{"text": "x"}')
    with pytest.raises(InputError, match="in.jsonl:1"):
        list(read_docs(blank, "in.jsonl"))
    errors = []
    assert len(list(read_docs(blank, "in.jsonl", on_error=errors.append))) == len(errors) == 1
