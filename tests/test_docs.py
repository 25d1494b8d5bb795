"""Runs the Python examples of each page in order, and compares what they print."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLE = re.compile(r"^```python\n(.*?)^```\n(?:\s*^```text\n(.*?)^```)?", re.M | re.S)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in page.read_text("utf-8")], ids=lambda p: p.name
)
def test_examples(page, capsys, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    names = {}
    for code, expected in EXAMPLE.findall(page.read_text("utf-8")):
        if 'spacy.load("en_core_web_sm")' in code:
            request.getfixturevalue("web_sm")
        exec(compile(code, page.name, "exec"), names)
        printed = capsys.readouterr().out
        assert not expected or printed == expected


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
