"""Fits the classifiers of `tempjoint_kernel_linker`."""

from collections.abc import Iterable, Sequence

from spacy.training import Example

from ...kernels.candidates import Candidate, check_parsed
from ...kernels.kernel import Settings
from ...kernels.svm import Classifier
from ...kernels.type_filter import TypeFilter
from ..examples import gold_of
from .parsed import Parsed
from .tasks import LINKED, UNLINKED, dating_pairs, describe_task, fluent_pairs

_DATE_ROLES = ("point", "start", "end")


def parsed_texts(examples: Iterable[Example]) -> list[Parsed]:
    texts = [(example.reference, gold_of(example)) for example in examples]
    for doc, gold in texts:
        check_parsed(doc, f"The reference of {gold.id!r} (see spacy-tempjoint.ParsedCorpus.v1)")
    return texts


def fit_event_linker(texts: list[Parsed], settings: Settings) -> Classifier:
    return _fit_links("events", *describe_task(dating_pairs, texts), settings)


def fit_fluent_linker(
    texts: list[Parsed], settings: Settings
) -> tuple[Classifier, Classifier, TypeFilter]:
    """Whether a time belongs to a fluent, in which role, and which fluents to leave out.

    The paper has no roles. They are learnt from the linked pairs as its task C labels are.
    """
    candidates, roles = describe_task(fluent_pairs, texts)
    type_filter = TypeFilter.fit(candidates, settings.min_type_probability)
    kept = [i for i, candidate in enumerate(candidates) if type_filter.allows(candidate)]
    links = _fit_links("fluents", [candidates[i] for i in kept], [roles[i] for i in kept], settings)
    linked = [i for i in kept if roles[i] != UNLINKED]
    role_classifier = Classifier.fit(
        [candidates[i].instance for i in linked],
        [roles[i] for i in linked],
        _DATE_ROLES,
        settings,
        balanced=False,
    )
    return links, role_classifier, type_filter


def _fit_links(
    target: str, candidates: Sequence[Candidate], labels: Sequence[str], settings: Settings
) -> Classifier:
    answers = [UNLINKED if label == UNLINKED else LINKED for label in labels]
    if len(set(answers)) < 2:
        raise ValueError(
            f"Learning to link {target} takes both linked and unlinked pairs within a sentence, "
            f"and the corpus has {answers.count(LINKED)} and {answers.count(UNLINKED)}. "
            f"Add examples, or leave {target!r} out of the component's `targets`."
        )
    instances = [candidate.instance for candidate in candidates]
    return Classifier.fit(instances, answers, [LINKED], settings, balanced=True)
