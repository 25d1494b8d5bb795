import os
from pathlib import Path

import pytest
import spacy

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def corpora():
    """The folder that `spacy project run fetch` fills, or the one in TEMPJOINT_CORPORA."""
    folder = Path(os.environ.get("TEMPJOINT_CORPORA", ROOT / "corpora"))
    if not (folder / "tempeval3").is_dir():
        pytest.skip("needs the corpora: run `spacy project run fetch` or set TEMPJOINT_CORPORA")
    return folder


@pytest.fixture(scope="session")
def nlp():
    """A blank English pipeline with the shipped model. Do not change it."""
    nlp = spacy.blank("en")
    nlp.add_pipe("tempjoint")
    return nlp


@pytest.fixture(scope="session")
def web_sm():
    """The name of spaCy's small English pipeline."""
    pytest.importorskip("en_core_web_sm", reason="needs en_core_web_sm")
    return "en_core_web_sm"
