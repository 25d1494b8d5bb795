import html
import re
import subprocess
import sys
from itertools import combinations

import pytest
from spacy.tokens import Doc
from views.made import annotate, dated, flood, random_doc, story

import spacy_tempjoint
from spacy_tempjoint.views import render_page


def rows_of(page):
    """The document and the node of each row."""
    return [(int(i), int(node)) for i, node in re.findall(r'id="row-(\d+)-(\d+)"', page)]


def whens(page):
    return [html.unescape(when) for when in re.findall(r'class="when[^>]*>([^<]*)', page)]


def test_undated_events_are_placed_between_their_bounds():
    between = "between 1968\nand 11 Mar 2024"
    expected = ["1968", between, between, "11 Mar 2024", "no date", "by 15 Mar 2024", "no date"]
    assert whens(spacy_tempjoint.render(flood())) == expected


def test_a_bound_that_follows_from_times_off_the_calendar_is_shown():
    links = [
        ("left", "AFTER", "1990"),
        ("left", "IS_INCLUDED", "yesterday"),
        ("came", "AFTER", "tomorrow"),
    ]
    text = "After 1990 he left yesterday, and came after tomorrow."
    doc = annotate(text, ["left", "came"], ["1990", "yesterday", "tomorrow"], links)
    assert whens(spacy_tempjoint.render(doc)) == ["“yesterday”", "after 1990"]


@pytest.mark.parametrize("seed", range(10))
def test_merging_keeps_each_order_and_obeys_the_calendar(seed):
    docs = [random_doc(3 * (4 * seed + i)) for i in range(4)]
    rows = rows_of(render_page(docs, list("abcd")))
    for i, doc in enumerate(docs):
        assert [node for own, node in rows if own == i] == list(range(len(doc._.events)))
    for (i, a), (j, b) in combinations(rows, 2):
        first, second = docs[i]._.timeline[a], docs[j]._.timeline[b]
        if i != j and first.earliest is not None and second.latest is not None:
            assert first.earliest < second.latest


def test_documents_without_dates_come_last():
    docs = [annotate("It fell.", ["fell"]), dated("1990", "2010"), dated("44 BC", "2000")]
    assert whens(render_page(docs, list("abc"))) == ["44 BC", "1990", "2000", "2010", "no date"]


def test_joined_and_cut_docs_are_shown():
    joined = Doc.from_docs([flood(), dated("1990", dct="2000-01-01")])
    assert len(rows_of(spacy_tempjoint.render(joined))) == 8
    part = flood()[:9].as_doc(copy_user_data=True)
    assert whens(spacy_tempjoint.render(part)) == ["1968", "not before 1968"]


def test_the_page_grows_linearly_with_one_long_sentence_and_one_long_chain():
    sizes = [len(spacy_tempjoint.render(story(n))) for n in (100, 200, 400)]
    assert sizes[2] - sizes[1] < 2.1 * (sizes[1] - sizes[0])


def test_the_shipped_model_gives_a_row_for_each_event(nlp):
    doc = nlp(spacy_tempjoint.make_doc(nlp, "The mayor resigned on Friday.", "2023-06-14"))
    assert len(rows_of(spacy_tempjoint.render(doc))) == len(doc._.events) > 0


def test_bad_arguments_are_named():
    with pytest.raises(TypeError, match=r"extract\(text\).*'It fell.'"):
        spacy_tempjoint.render("It fell.")
    with pytest.raises(ValueError, match="each of 1 documents, got 2"):
        render_page([flood()], ["a", "b"])


def test_importing_the_package_leaves_the_views_alone():
    code = "import sys, spacy_tempjoint; sys.exit('spacy_tempjoint.views' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
