import pytest

from spacy_tempjoint.kernels.baselines import closest, syntactic_head
from spacy_tempjoint.kernels.candidates import Target, Time, best_times, describe
from spacy_tempjoint.kernels.trees import GAP_EDGE_TOKENS, flat_trees
from spacy_tempjoint.kernels.type_filter import TypeFilter

REPORT = (
    "Ana/NNP/PROPN/nsubj/1/B-PERSON reported/VBD/VERB/ROOT/1 that/IN/SCONJ/mark/4 "
    "Bo/NNP/PROPN/nsubj/4/B-PERSON planned/VBD/VERB/ccomp/1 strikes/NNS/NOUN/dobj/4 "
    "at/IN/ADP/prep/5 steel/NN/NOUN/compound/8 mills/NNS/NOUN/pobj/6 in/IN/ADP/prep/8 "
    "New/NNP/PROPN/amod/11/B-GPE York/NNP/PROPN/pobj/9/I-GPE on/IN/ADP/prep/4 "
    "last/JJ/ADJ/amod/14/B-DATE Friday/NNP/PROPN/pobj/12/I-DATE"
)


def find(doc, words):
    return doc.text.index(words), doc.text.index(words) + len(words)


def candidate(doc, type_, *words, time="last Friday"):
    target = Target(type_, tuple(find(doc, span) for span in words))
    return describe(doc, target, Time("DATE", find(doc, time)))


@pytest.fixture(scope="module")
def doc(parsed):
    return parsed(REPORT)


def test_trees_run_from_target_to_target_by_terms(doc):
    lemmas, tags, types, bundles = candidate(doc, "OCCURRENCE", "strikes").instance.trees
    assert lemmas == (
        ("EVENT", "strikes"),
        ("TERM", "at"),
        ("TERM", "steel", "mills"),
        ("TERM", "in"),
        ("TERM", "new", "york"),
        ("TERM", "on"),
        ("TIMESTAMP", "last", "friday"),
    )
    assert tags[2] == ("TERM", "NN", "NNS")
    assert types[4] == ("TERM", "GPE", "GPE")
    assert bundles[-1] == ("TIMESTAMP", "lower|", "Title|")


def test_both_arguments_of_a_fluent_are_marked_in_text_order(doc):
    lemmas = candidate(doc, "residence", "New York", "Bo").instance.trees[0]
    assert [term for term in lemmas if term[0] != "TERM"] == [
        ("RELATION", "bo"),
        ("RELATION", "new", "york"),
        ("TIMESTAMP", "last", "friday"),
    ]


def test_a_long_gap_keeps_its_edges(parsed):
    long = parsed(" ".join(f"w{i}/NN/NOUN/dep/0" for i in range(500)))
    lemmas = flat_trees([("EVENT", long[-1:]), ("TIMESTAMP", long[:1])])[0]
    assert len(lemmas) == 2 * GAP_EDGE_TOKENS + 2
    assert (lemmas[1], lemmas[-2]) == (("TERM", "w1"), ("TERM", "w498"))


@pytest.mark.parametrize(
    "word, present, absent",
    [
        (
            "reported",
            {"trigger=reporting", "tense=Past", "time under that", "time under verb"},
            {"time is child"},
        ),
        (
            "planned",
            {"time is child", "target dominates", "time under preposition on", "time word=last"},
            {"time under that", "time under verb", "trigger=reporting"},
        ),
        (
            "strikes",
            {"pos=NOUN", "both under VERB", "span 0 before time", "time type=DATE"},
            {"target dominates", "tense=Past", "phrasal"},
        ),
    ],
)
def test_features(doc, word, present, absent):
    features = set(candidate(doc, "OCCURRENCE", word).instance.features)
    assert present <= features
    assert not absent & features


def test_an_event_under_a_counterfactual_verb(parsed):
    doc = parsed("Avoid/VB/VERB/ROOT/0 war/NN/NOUN/dobj/0 today/NN/NOUN/npadvmod/0/B-DATE")
    under, above = (candidate(doc, "", w, time="today").instance.features for w in ("war", "Avoid"))
    assert "target under counterfactual" in set(under) - set(above)


def test_two_times_in_one_token_differ(parsed):
    doc = parsed("ruled/VBD/VERB/ROOT/0 1806–1813/CD/NUM/npadvmod/0/B-DATE")
    first, second = (candidate(doc, "STATE", "ruled", time=year) for year in ("1806", "1813"))
    assert first.instance != second.instance


def test_baselines(doc):
    candidates = [candidate(doc, "OCCURRENCE", word) for word in ("reported", "planned", "strikes")]
    assert closest(candidates) == [False, False, True]
    assert syntactic_head(candidates) == [False, True, False]


def test_a_target_keeps_its_best_time_only():
    assert best_times("aaabbc", [0.1, 2.0, 1.0, -0.5, -1.0, 0.3]) == [1, 5]


def test_the_type_filter_needs_evidence(doc):
    usual, odd = candidate(doc, "spouse", "Ana", "Bo"), candidate(doc, "spouse", "Ana", "New York")
    seen = [usual._replace(target=i) for i in range(30)]
    type_filter = TypeFilter.fit(seen, 0.05)
    assert type_filter.allows(usual) and not type_filter.allows(odd)
    assert type_filter.allows(odd._replace(type="residence"))
    assert TypeFilter.fit(seen[:5], 0.05).allows(odd)
    assert TypeFilter.fit([usual] * 30, 0.05).allows(odd), "one fluent with many times counts once"
