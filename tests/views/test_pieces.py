import random

import pytest

from spacy_tempjoint.views.pieces import cut


@pytest.mark.parametrize("seed", range(30))
def test_each_character_belongs_to_the_innermost_highlight(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices("ab 😀\r\n", k=30))
    spans = list({tuple(sorted(rng.sample(range(31), 2))) for _ in range(6)})
    pieces, piece_at = cut(text, [(span, i) for i, span in enumerate(spans)], [(3, 9)])
    for start, end in [*spans, (3, 9), (0, 30)]:
        assert "".join(p.text for p in pieces[piece_at[start] : piece_at[end]]) == text[start:end]
    for at, owner in enumerate(piece.owner for piece in pieces for _ in piece.text):
        covering = [(-start, end, i) for i, (start, end) in enumerate(spans) if start <= at < end]
        assert owner == (min(covering)[2] if covering else None)
