"""What the trained components have in common."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Optimizer, set_dropout_rate

from ..models.candidates import Candidates
from ..models.heads import Floats, HeadModel
from ..sheet import Analysis, OpenStep, current_analysis, edit_sheet, missing_component

if TYPE_CHECKING:
    from ..training.losses import Lesson

Proposal = tuple[Any, Candidates]
"""What a head will decide on, in its own terms, and the scorer's input for it."""
Teacher = Callable[[list[Example], list[Analysis]], list["Lesson"]]
"""Makes the lessons of a batch, in place of a head's own `lesson`."""


class Head(TrainablePipe):
    """A component that proposes candidates, scores them with its model, and writes the result.

    Documents are scored one at a time, so that a result does not depend on the batch.
    """

    subject: str
    """Names this head's lessons and its part of a teacher's scores."""

    needs: dict[str, str] = {}
    """Entries of the sheet that this component reads, and the factory that writes each."""

    teacher: Teacher | None = None

    def __init__(self, vocab: Vocab, model: HeadModel, name: str) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.cfg: dict[str, Any] = {}

    def propose(self, doc: Doc, analysis: Analysis) -> Proposal:
        raise NotImplementedError

    def annotate(self, doc: Doc, analysis: Analysis, proposed: Any, scores: Floats) -> None:
        raise NotImplementedError

    def lesson(self, example: Example, analysis: Analysis) -> Lesson:
        """The candidates of a training example that have labels, and those labels."""
        from ..training.examples import gold_of
        from ..training.lessons import LESSONS

        return LESSONS[self.subject](gold_of(example), analysis)

    def observe(self, doc: Doc, analysis: Analysis, scores: Floats) -> None:
        """See the scores of a training step, to share them with later components."""

    def predict(self, docs: Iterable[Doc]) -> list[tuple[Any, Floats]]:
        predictions = []
        for doc in docs:
            analysis = current_analysis(doc, self.name)
            require(doc, self.name, self.needs)
            proposed, candidates = self.propose(doc, analysis)
            if len(candidates.rows):
                scores = self.model.predict(([doc], [candidates]))
            else:
                scores = np.zeros((0, self.model.get_ref("scorer").get_dim("nO")), np.float32)
            predictions.append((proposed, scores))
        return predictions

    def set_annotations(self, docs: Iterable[Doc], predictions: Any) -> None:
        for doc, (proposed, scores) in zip(docs, predictions, strict=True):
            self.annotate(doc, current_analysis(doc, self.name), proposed, scores)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        return each_doc(self, stream)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        self.model.get_ref("scorer").initialize()

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        from ..training.losses import loss_and_gradient

        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        docs = [example.predicted for example in examples]
        if not any(len(doc) for doc in docs):
            return losses
        analyses = [current_analysis(doc, self.name) for doc in docs]
        if self.teacher:
            lessons = self.teacher(examples, analyses)
        else:
            lessons = list(map(self.lesson, examples, analyses, strict=True))
        set_dropout_rate(self.model, drop)
        scores, backprop = self.model.begin_update(
            (docs, [lesson.candidates for lesson in lessons])
        )
        loss, d_scores = loss_and_gradient(lessons, scores)
        losses[self.name] += loss
        send = partial(backprop, d_scores)
        start = 0
        for doc, lesson, analysis in zip(docs, lessons, analyses, strict=True):
            part = slice(start, start + len(lesson.candidates.rows))
            self.observe(doc, analysis, scores[part])
            if lesson.left_open:
                analysis.open_steps.append(OpenStep(scores[part], d_scores[part], send))
            start = part.stop
        if not lessons[0].left_open:
            send()
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses


def require(doc: Doc, component: str, needs: dict[str, str]) -> None:
    sheet = edit_sheet(doc)
    for entry, factory in needs.items():
        if entry not in sheet:
            raise missing_component(component, repr(factory))


def each_doc(component: Any, docs: Iterable[Doc]) -> Iterator[Doc]:
    """Apply a component to a stream, under its error handler."""
    for doc in docs:
        try:
            yield component(doc)
        except Exception as error:
            component.get_error_handler()(component.name, component, [doc], error)


def given_spans(doc: Doc, setting: str, key: str) -> list[tuple[int, int]]:
    """The offsets of the user's own spans, in order and each once."""
    if key not in doc.spans:
        # Not a KeyError, which spaCy reports as a component that was never initialised.
        raise ValueError(
            f"{setting}={key!r}, but doc.spans has no such key (it has {sorted(doc.spans)}). "
            "Set it before this component runs; an empty list is fine."
        )
    if any(not len(span) for span in doc.spans[key]):
        raise ValueError(f"doc.spans[{key!r}] has an empty span. Each needs at least one token.")
    return sorted({(span.start_char, span.end_char) for span in doc.spans[key]})
