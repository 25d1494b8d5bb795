"""`tempjoint` behaves like any spaCy component."""

import json
import pickle
import shutil
import subprocess
import sys
import textwrap
from datetime import date, datetime
from importlib.metadata import distribution

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, DocBin

import spacy_tempjoint
from spacy_tempjoint import SMALL_MODEL, Fluent, make_doc, to_dict

TEXT = (
    "Ada Maria Fenn joined Tolman Press in 1994. She resigned on Friday after the "
    "New York Ledger published her memos."
)
OTHER = "The river flooded in May 2011 and the army evacuated the town."


def prepare(nlp, text=TEXT):
    doc = make_doc(nlp, text, "2023-06-14")
    doc._.fluents = [Fluent("employer", doc[0:3], doc[4:6])]
    return doc


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("tempjoint", config=config)
    return nlp


@pytest.fixture
def doc(nlp):
    return nlp(prepare(nlp))


def test_the_main_job(doc):
    joined, resigned, published = doc._.events
    assert [event.text for event in doc._.timeline] == ["joined", "published", "resigned"]
    assert (joined.time.value, resigned.time.value) == ("1994", "2023-06-09")
    assert published.time is None
    assert resigned.span.text == TEXT[resigned.start_char : resigned.end_char] == "resigned"
    assert resigned.phrase == "She resigned on Friday"
    assert repr(resigned) == "Event('resigned', 2023-06-09)"
    assert doc._.fluents[0].start.value == "1994"
    assert doc._.events is doc._.events
    assert json.loads(json.dumps(to_dict(doc))) == to_dict(doc)


def through_docbin(doc):
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    return next(DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab))


@pytest.mark.parametrize(
    "copy",
    [
        through_docbin,
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: doc.copy(),
    ],
)
def test_results_survive_copying(doc, copy):
    expected = to_dict(doc)
    copied = copy(doc)
    assert to_dict(copied) == expected
    assert copied._.tlinks == doc._.tlinks and copied._.fluents == doc._.fluents
    assert copied._.events[0].span.doc is copied


def test_results_survive_merging_tokens(doc):
    expected = to_dict(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:3])
    assert to_dict(doc) == expected
    assert [event.span.text for event in doc._.events] == ["joined", "resigned", "published"]
    assert doc._.fluents[0].object.text == "Tolman Press"


def test_joined_docs_keep_their_results_and_share_the_calendar(nlp, doc):
    first = nlp(make_doc(nlp, OTHER, "2012-01-01"))
    joined = through_docbin(Doc.from_docs([first, doc]))
    for name in ("events", "timexes"):
        expected = [record.text for part in (first, doc) for record in getattr(part._, name)]
        assert [record.span.text for record in getattr(joined._, name)] == expected
    assert list(map(repr, joined._.tlinks)) == list(map(repr, [*first._.tlinks, *doc._.tlinks]))
    assert repr(joined._.fluents[0]) == repr(doc._.fluents[0])
    events = {event.text: event for event in joined._.events}
    assert joined._.timeline.relation(events["joined"], events["flooded"]) == "BEFORE"
    (fluent,) = nlp(joined)._.fluents
    assert (fluent.subject.text, fluent.object.text) == ("Ada Maria Fenn", "Tolman Press")
    assert (fluent.relation, fluent.start.value) == ("employer", "1994")


def test_a_span_as_a_doc_keeps_what_lies_in_it(doc):
    part = doc[9:].as_doc(copy_user_data=True)
    assert [event.span.text for event in part._.timeline] == ["published", "resigned"]
    assert part._.fluents == []


def test_a_later_format_is_refused(doc):
    stored = through_docbin(doc)
    next(iter(stored.user_data.values()))["format"] += 1
    with pytest.raises(ValueError, match="Upgrade"):
        _ = stored._.events


def test_a_result_depends_on_neither_batch_nor_process_nor_earlier_runs(nlp):
    texts = [TEXT, OTHER * 9, TEXT]
    alone = [to_dict(nlp(prepare(nlp, text))) for text in texts]
    for n_process in (1, 2):
        docs = nlp.pipe([prepare(nlp, text) for text in texts], n_process=n_process, batch_size=2)
        assert [to_dict(doc) for doc in docs] == alone
    assert to_dict(nlp(nlp(prepare(nlp)))) == alone[0]


def test_the_pipeline_survives_pickling(nlp, doc):
    restored = pickle.loads(pickle.dumps(nlp))
    assert to_dict(restored(prepare(restored))) == to_dict(doc)


def test_a_saved_pipeline_loads_in_a_new_process_with_its_own_model(tmp_path, nlp):
    shutil.copytree(SMALL_MODEL, tmp_path / "own")
    pipeline(model=str(tmp_path / "own")).to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "own")
    program = "import spacy, sys; print(spacy.load(sys.argv[1])(sys.argv[2])._.tlinks)"
    printed = subprocess.check_output([sys.executable, "-c", program, tmp_path / "saved", TEXT])
    assert printed.decode().strip() == repr(nlp(TEXT)._.tlinks)


def test_the_host_is_left_alone_and_changes_nothing(web_sm, doc):
    host = spacy.load(web_sm)
    before = host(TEXT)
    host.add_pipe("tempjoint")
    after = host(prepare(host))
    assert after.to_json() == before.to_json()
    assert np.array_equal(after.tensor, before.tensor)
    assert to_dict(after) == to_dict(doc)
    assert to_dict(host.add_pipe("merge_entities")(after)) == to_dict(doc)


def test_events_from_takes_exactly_the_given_spans():
    nlp = pipeline(events_from="mine")
    doc = nlp.make_doc("The table broke down after a heavy storm hit.")
    with pytest.raises(ValueError, match="mine"):
        nlp(doc)
    doc.spans["mine"] = [doc[5:8], doc[2:4], doc[1:2], doc[2:3]]
    events = nlp(doc)._.events
    assert sorted(event.text for event in events) == [
        "a heavy storm",
        "broke",
        "broke down",
        "table",
    ]
    doc.spans["mine"] = []
    assert nlp(doc)._.events == []


def test_min_score_drops_links(nlp):
    text = f"{TEXT} {OTHER}"
    assert min(link.score for link in nlp(text)._.tlinks) < 0.95
    assert min(link.score for link in pipeline(min_score=0.95)(text)._.tlinks) >= 0.95


def test_the_matres_scheme_links_events_only():
    links = pipeline(scheme="matres")(TEXT)._.tlinks
    between_events = [link for link in links if isinstance(link.target, spacy_tempjoint.Event)]
    assert len(between_events) == 3
    assert {link.label for link in between_events} <= {"BEFORE", "AFTER", "SIMULTANEOUS", "VAGUE"}


@pytest.mark.parametrize(
    "text", ["", " ", "\n\n\t", "\u200b", "...", "http://x.org/" + "a-/" * 900]
)
def test_text_without_events(nlp, text):
    doc = nlp(text)
    assert doc._.events == doc._.tlinks == list(doc._.timeline) == []


def test_no_word_of_a_very_long_sentence_is_skipped(nlp):
    doc = nlp("the pump failed in 2019 and the crew replaced it and " * 455)
    assert len(doc) > 5000
    assert sum(event.text == "failed" for event in doc._.events) == len(doc._.timexes) == 455


def test_hard_wrapping_changes_no_link(nlp):
    def links(text):
        return [(link.source.id, link.target.id, link.label) for link in nlp(text)._.tlinks]

    assert links(textwrap.fill(TEXT, 40)) == links(TEXT)


@pytest.mark.parametrize("value", ["2023-06-14", date(2023, 6, 14), datetime(2023, 6, 14, 9, 30)])
def test_document_date(value):
    assert spacy_tempjoint.extract("It fell yesterday.", value)._.timexes[0].value == "2023-06-13"


@pytest.mark.parametrize("value", ["soon", "2023-02-30", 20230614])
def test_a_bad_document_date_fails_at_assignment(nlp, value):
    with pytest.raises((ValueError, TypeError), match=str(value)):
        nlp.make_doc("x")._.dct = value


@pytest.mark.parametrize(
    "config",
    [{"scheme": "x"}, {"date_order": "x"}, {"min_score": 2}, {"threads": 0}, {"model": "nowhere"}],
)
def test_a_bad_setting_is_named(config):
    with pytest.raises(ValueError, match=next(iter(config))):
        pipeline(**config)("It fell.")


def test_other_languages_are_refused():
    with pytest.raises(ValueError, match="English only"):
        spacy.blank("de").add_pipe("tempjoint")


@pytest.mark.parametrize("missing", ["encoder", "events", "times", "pairs"])
def test_a_missing_component_is_named(missing):
    with pytest.raises(ValueError, match=f"needs.*tempjoint_{missing}"):
        spacy.load(SMALL_MODEL, exclude=[f"tempjoint_{missing}"])(TEXT)


def test_parts_work_without_the_rest():
    shipped, nlp = spacy.load(SMALL_MODEL), spacy.blank("en")
    for name in ("tempjoint_encoder", "tempjoint_events"):
        nlp.add_pipe(name, source=shipped)
    assert [event.text for event in through_docbin(nlp(OTHER))._.events] == ["flooded", "evacuated"]

    nlp = spacy.blank("en")
    nlp.add_pipe("tempjoint_normalizer", config={"times_from": "dates"})
    doc = nlp.make_doc(OTHER)
    doc.spans["dates"] = [doc[4:6]]
    assert nlp(doc)._.timexes[0].value == "2011-05"


def test_every_entry_point_is_what_the_registry_holds():
    for entry in distribution("spacy-tempjoint").entry_points:
        if entry.group.startswith("spacy_"):
            registry = getattr(spacy.registry, entry.group.removeprefix("spacy_"))
            assert entry.load() is registry.get(entry.name)
