import pytest
from views.made import random_doc

from spacy_tempjoint.views.bounds import END, START, trace


@pytest.mark.parametrize("seed", range(60))
def test_links_lead_to_the_dates_that_bound_each_event(seed):
    doc = random_doc(seed)
    links, times = doc._.tlinks, [*doc._.timexes, doc._.timeline.document_date]
    for side in (START, END):
        sources = trace(doc._.events, times, links, side)
        for event in doc._.events:
            point = event.id, side
            source = sources.get(point)
            assert (source and source.moment) == (event.earliest, event.latest)[side]
            while source and (step := sources[point]).towards:
                link = None if step.link is None else links[step.link]
                ends = {link.source.id, link.target.id} if link else {point[0]}
                assert ends == {point[0], step.towards[0]}
                point = step.towards
            assert not source or point == (source.time.id, source.side)
