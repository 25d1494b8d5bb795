"""Draws the README's picture with the shipped model: `python tests/views/screenshot.py`."""

import sys
from pathlib import Path

from browser import CHROMIUM, Browser

import spacy_tempjoint

ROOT = Path(__file__).parents[2]

if __name__ == "__main__":
    if not CHROMIUM:
        sys.exit("Install Chromium: no `chromium` is on PATH.")
    text = (ROOT / "assets" / "sample.txt").read_text(encoding="utf-8")
    page = spacy_tempjoint.render(spacy_tempjoint.extract(text, "2024-03-15"))
    with Browser() as browser:
        browser.open(page, width=1280, height=740, zoom=1.5)
        browser.click(".row b", "struck")
        browser.screenshot(ROOT / "docs" / "images" / "timeline.png")
