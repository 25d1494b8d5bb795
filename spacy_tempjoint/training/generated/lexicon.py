"""The word lists and frames in this folder, and the forms of a verb."""

import re
from functools import cache
from pathlib import Path

Record = dict[str, list[str]]

_FOLDER = Path(__file__).parent


@cache
def sections(pattern: str) -> dict[str, list[str]]:
    """The lines under each `== name` in the matching files. `3* line` counts three times."""
    found: dict[str, list[str]] = {}
    for path in sorted(_FOLDER.glob(pattern)):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("== "):
                lines = found.setdefault(line[3:], [])
            elif weighted := re.fullmatch(r"(\d+)\* (.*)", line):
                lines += [weighted[2]] * int(weighted[1])
            elif line and not line.startswith("#"):
                lines.append(line)
    return found


@cache
def records(pattern: str) -> dict[str, Record]:
    """Sections whose lines are `field: one / another`."""
    found: dict[str, Record] = {}
    for name, lines in sections(pattern).items():
        for line in lines:
            field, _, values = line.partition(": ")
            found.setdefault(name, {}).setdefault(field, []).extend(values.split(" / "))
    return found


@cache
def doubtful_words() -> frozenset[str]:
    """Words that can name an event, and so are never taught as non-events."""
    words = set(" ".join(sections("words.txt")["doubtful"]).split())
    for topic in records("topics_*.txt").values():
        words.update(re.findall(r"\*([\w-]+)", " ".join(topic.get("event", []))))
        words.update(re.findall(r"\*([\w-]+)", " ".join(topic.get("spell", []))))
    return frozenset(word.lower() + ending for word in words for ending in ("", "s"))


@cache
def inflect(verb: str) -> dict[str, str]:
    lists = sections("words.txt")
    doubles = verb in " ".join(lists["doubling"]).split()
    doubles |= bool(re.fullmatch(r"(s?qu|[^aeiou]+)[aeiou][^aeiouwxy]", verb))
    stem = verb + verb[-1] if doubles else verb
    past = participle = re.sub(r"(?<=[^aeiou])y$", "i", stem).removesuffix("e") + "ed"
    for entry in " ".join(lists["irregular"]).split():
        base, *forms = entry.split(",")
        if base == verb:
            past, participle = forms[0], forms[-1]
    present = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|sh|ch|x|z|[^o]o)$", r"\1e", verb))
    return {
        "base": verb,
        "present": present + "s",
        "past": past,
        "participle": participle,
        "gerund": re.sub(r"(?<=[^eoy])e$", "", re.sub("ie$", "y", stem)) + "ing",
    }
