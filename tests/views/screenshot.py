"""Draws the README's picture with the shipped model: `python tests/views/screenshot.py [EVENT]`."""

import sys
from pathlib import Path

from browser import CHROMIUM, Browser

import spacy_tempjoint

ROOT = Path(__file__).parents[2]
WIDTH = 1400

if __name__ == "__main__":
    if not CHROMIUM:
        sys.exit("Install Chromium: no `chromium` is on PATH.")
    text = (ROOT / "assets" / "sample.txt").read_text(encoding="utf-8")
    page = spacy_tempjoint.render(spacy_tempjoint.extract(text, "2024-03-15"))
    with Browser() as browser:
        browser.open(page, width=WIDTH, height=400)
        overflow = browser.evaluate("{const e = byId('rows'); e.scrollHeight - e.clientHeight}")
        browser.open(page, width=WIDTH, height=max(401 + overflow, 820), zoom=1.5)
        browser.click(".row b", sys.argv[1] if sys.argv[1:] else "struck")
        browser.send("Input.dispatchMouseEvent", type="mouseMoved", x=0, y=0)
        browser.screenshot(ROOT / "docs" / "images" / "timeline.png")
