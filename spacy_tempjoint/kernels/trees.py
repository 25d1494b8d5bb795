"""The flat trees of Hovy et al. 2012, section 4.2."""

from collections.abc import Callable, Iterable, Iterator

from spacy.tokens import Doc, Span, Token

from .subset_trees import Tree

GAP_EDGE_TOKENS = 40
"""Of a long gap between targets, this many tokens are kept at each end."""


def _bundle(token: Token) -> str:
    case = "UPPER" if token.is_upper else "Title" if token.is_title else "lower"
    spelling = "numeral" if token.like_num else "mark" if token.is_punct else case
    return f"{spelling}|{token.morph}"


VIEWS: dict[str, Callable[[Token], str]] = {
    "lemma": lambda token: token.lemma_.lower(),
    "part of speech": lambda token: token.tag_,
    "semantic type": lambda token: token.ent_type_ or "O",
    "feature bundle": _bundle,
}


def flat_trees(marked: Iterable[tuple[str, Span]]) -> tuple[Tree, ...]:
    """A tree for each of `VIEWS`, from the first marked span to the last."""
    terms = list(_terms(sorted(marked, key=lambda mark: (mark[1].start, mark[1].end))))
    return tuple(
        tuple((label, *map(view, tokens)) for label, tokens in terms) for view in VIEWS.values()
    )


def _terms(marked: list[tuple[str, Span]]) -> Iterator[tuple[str, list[Token]]]:
    reached = marked[0][1].start
    for label, span in marked:
        for tokens in _gap_terms(span.doc, range(reached, span.start)):
            yield "TERM", tokens
        yield label, [token for token in span if not token.is_space]
        reached = max(reached, span.end)


def _gap_terms(doc: Doc, gap: range) -> list[list[Token]]:
    """A term is a named entity, a compound such as "attorney general", or else one token."""
    kept = sorted({*gap[:GAP_EDGE_TOKENS], *gap[-GAP_EDGE_TOKENS:]})
    terms: list[list[Token]] = []
    for token in (doc[i] for i in kept):
        if token.is_space:
            continue
        if terms and (token.ent_iob_ == "I" or terms[-1][-1].dep_ == "compound"):
            terms[-1].append(token)
        else:
            terms.append([token])
    return terms
