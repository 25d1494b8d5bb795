import pytest
from views.browser import CHROMIUM, Browser
from views.made import annotate, dated, flood, story

from spacy_tempjoint import render
from spacy_tempjoint.views import render_page

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
SELECTED = ".row[aria-selected=true] b"


@pytest.fixture(scope="module")
def chromium():
    with Browser() as browser:
        yield browser


@pytest.fixture
def browser(chromium):
    """Every page must run without an error, and ask for nothing but itself."""
    yield chromium
    assert not chromium.reported("Runtime.exceptionThrown")
    assert not chromium.reported("Log.entryAdded")
    assert len(chromium.reported("Network.requestWillBeSent")) == 1


def edges(browser, selector):
    return browser.evaluate(
        f"[...document.querySelectorAll('{selector}')]"
        ".map(e => e.getBoundingClientRect()).map(box => [box.left, box.right])"
    )


def test_choosing_an_event_shows_its_sentence_its_links_and_why(browser):
    browser.open(render(flood()))
    browser.click(".text .event", "leaked")
    assert browser.texts(SELECTED) == browser.texts(".text .chosen") == ["leaked"]
    assert browser.texts("blockquote") == ["Water leaked."]
    assert browser.texts("#details ul:not(.chain) li") == ["after cracked 87%", "before burst 87%"]
    assert browser.texts(".chain") == [
        "leaked after cracked 87% cracked after opened 87% opened within 1968 87%",
        "leaked before burst 87% burst within 11 March 2024 11 Mar 2024 87%",
    ]
    browser.click("#details button", "burst")
    assert browser.texts(SELECTED) == ["burst"]
    assert "after opened dates agree · 87%" in browser.texts("#details li")


def test_an_order_is_explained_or_called_a_guess(browser):
    browser.open(render(dated("1990", "1995")))
    browser.click(".row", "did1")
    assert "1995 after 1990 calendar" in browser.texts(".chain li")
    browser.open(render(annotate("It fell. It rose.", ["fell", "rose"])))
    browser.click(".row", "rose")
    assert any("Nothing orders it against fell" in line for line in browser.texts("#details p"))
    assert not browser.texts(".track")


def test_kinds_of_event_can_be_hidden(browser):
    browser.open(render(flood()))
    browser.click(".row", "said")
    shown = browser.texts(".row b")
    for name, word in {"speech": "said", "negated": "died", "hypothetical": "reopen"}.items():
        browser.click(f"input[name={name}]")
        shown.remove(word)
        assert browser.texts(".row b") == browser.texts(".text .event:not(.off)") == shown
    assert browser.texts("#hidden") == ["· 3 hidden"]
    assert not browser.texts("blockquote")
    browser.click("input[name=undated]")
    assert browser.texts(".row b") == ["opened", "burst"]


def test_everything_works_by_keyboard(browser):
    browser.open(render(flood()))
    browser.press("Tab", "Tab", " ", "Tab", "Tab", "Tab", "Tab", "Tab", "End", "ArrowUp")
    assert browser.texts(SELECTED) == ["died"]
    browser.press("Home", "ArrowDown")
    assert browser.texts(SELECTED) == ["cracked"]
    browser.press("Tab", "Tab", "Tab", "Tab", "Enter")
    assert browser.texts(SELECTED) == ["opened"]
    browser.press("Escape")
    assert not browser.texts(SELECTED)


def test_markup_in_a_text_or_a_name_stays_text(browser):
    markup = "</script><script>window.ran=1</script><img src=x onerror='window.ran=1'><!--&amp;"
    text = f"{markup} fell {{{{ 7 * 7 }}}}"
    doc = annotate(text, [markup, "fell"], fluents=[(markup, markup, "fell", {})])
    browser.open(render_page([doc, doc], [markup, '"><img src=x>\udcff']))
    for _ in range(3):
        browser.evaluate("document.getElementById('rows').focus()")
        browser.press("ArrowDown")
    assert browser.texts(".text") == [text, text]
    assert browser.texts("blockquote") == [text]
    assert browser.texts("#details .source") == [markup]
    counts = "[window.ran ?? 0, document.images.length, document.scripts.length]"
    assert browser.evaluate(counts) == [0, 0, 2]


def test_astral_characters_line_endings_and_overlaps_keep_their_places(browser):
    text = "😀𝒜 Café.\r\n\r\nIt 🌊 rained. The heart attack scare ended."
    events = ["rained", "heart attack", "attack scare", "attack"]
    browser.open(render(annotate(text, events)))
    for words in events:
        browser.click(".text .event" if words == "attack" else ".row b", words)
        assert " ".join(browser.texts(".text .chosen")) == words
        assert browser.texts("blockquote b") == [words]


def test_marks_stand_in_order_on_both_scales(browser):
    browser.open(render(flood()))
    assert browser.texts(".tick") == ["1968", "11 Mar 2024", "15 Mar 2024"]
    opened, burst = edges(browser, ".row .dated")
    assert edges(browser, ".row .between")[0] == pytest.approx([opened[0], burst[1]], abs=1)
    browser.click("#to-scale")
    assert browser.texts(".tick")[:3] == ["1970", "1980", "1990"]
    opened, burst = edges(browser, ".row .dated")
    lines = [left for left, _ in edges(browser, ".line.on-scale")]
    assert sum(opened) / 2 < lines[0] < lines[-1] < burst[0]


def test_long_labels_fit_in_the_axis(browser):
    browser.open(render(dated("the mid 9th century BC", "241 BC", "240 BC", "239 BC", "2009")))
    assert browser.texts(".tick")[0] == "mid 9th century BC"
    top = "document.querySelector('{}').getBoundingClientRect().top".format
    assert browser.evaluate(top(".tick.on-spread")) > browser.evaluate(top(".head"))


def test_a_fluent_is_a_bar_between_its_dates(browser):
    fluents = [
        ("Ann", "employer", "Acme", {"start": "1990", "end": "1999"}),
        ("Ann", "spouse", "Bo", {"start": "1995"}),
    ]
    text = "Ann was at Acme from 1990 to 1999, and with Bo from 1995."
    browser.open(render(annotate(text, times=["1990", "1999", "1995"], fluents=fluents)))
    assert browser.texts(".when") == ["from 1990 until 1999", "from 1995"]
    start, end, _ = edges(browser, ".row .edge")
    assert edges(browser, ".row .held")[0] == pytest.approx([start[1], end[0]], abs=1)
    assert len(edges(browser, ".row .held.no-end")) == 1
    browser.click(".row", "spouse")
    assert browser.texts(".text .chosen") == ["Ann", "Bo"]


def test_a_merged_timeline_names_and_filters_documents(browser):
    browser.open(render_page([dated("1990", "2010"), dated("2000")], ["a.txt", "b.txt"]))
    assert browser.texts(".row .source") == ["a.txt", "b.txt", "a.txt"]
    browser.evaluate("document.getElementById('only').focus()")
    browser.press("b")
    assert browser.texts(".row .source") == browser.texts("article h2") == ["b.txt"]
    browser.click("#search")
    browser.press("x", "y")
    assert browser.texts("#nothing") == ["Nothing matches the filters."]


@pytest.mark.parametrize("texts", [[], [""], [" \n"], ["Blue.", ""]])
def test_a_page_without_events_says_so(browser, texts):
    browser.open(render_page([annotate(text) for text in texts], texts))
    assert browser.texts("#nothing") == ["No events were found."]


@pytest.mark.parametrize("width", [390, 800, 1360])
def test_the_last_of_500_events_comes_into_view(browser, width):
    browser.open(render(story(500)), width=width)
    browser.evaluate("document.getElementById('rows').focus()")
    browser.press("End")
    assert browser.evaluate(
        "{const row = document.querySelector('[aria-selected=true]');"
        "const box = row.getBoundingClientRect();"
        "row.contains(document.elementFromPoint(box.x + 30, box.y + box.height / 2))}"
    )
    assert "… 470 more steps …" in browser.texts(".chain li")
    assert browser.evaluate("document.documentElement.scrollWidth") <= width


def test_timelines_in_a_notebook_leave_it_and_each_other_alone(browser):
    cells = [doc._.timeline._repr_html_() for doc in (flood(), story(60))]
    browser.open(f"<!DOCTYPE html><p class=row id=rows>Mine</p>{''.join(cells)}<p>Below</p>")
    contexts = [each["context"] for each in browser.reported("Runtime.executionContextCreated")]
    first, second = ({"contextId": context["id"]} for context in contexts[-2:])
    browser.evaluate("[...document.querySelectorAll('.row')].at(-1).click()", **second)
    assert browser.texts(SELECTED, **second) and not browser.texts(SELECTED, **first)
    host = "[scrollY, document.styleSheets.length, typeof choose, document.activeElement.tagName]"
    assert browser.evaluate(host) == [0, 0, "undefined", "BODY"]
