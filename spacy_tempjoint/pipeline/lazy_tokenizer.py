"""A tokenizer for the pipeline inside `tempjoint`, which is seldom given anything but Docs."""

from collections.abc import Callable
from functools import cached_property

from spacy.language import Language, create_tokenizer
from spacy.tokens import Doc
from spacy.util import registry

LAZY_TOKENIZER = "spacy-tempjoint.LazyTokenizer.v1"


class LazyTokenizer:
    """spaCy's own, made on first use: its English rules take longer to load than the heads."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp

    @cached_property
    def _tokenizer(self) -> Callable[[str], Doc]:
        return create_tokenizer()(self.nlp)

    def __call__(self, text: str) -> Doc:
        return self._tokenizer(text)


@registry.tokenizers(LAZY_TOKENIZER)
def create_lazy_tokenizer() -> Callable[[Language], LazyTokenizer]:
    return LazyTokenizer
