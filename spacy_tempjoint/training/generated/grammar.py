"""Expands a frame into the notation of `markup`.

| In a frame | Stands for |
|---|---|
| `{one;another}` | either |
| `(before//after)` | the one in a passage and the other in its twin, all else being equal |
| `<rule a 3>` | a line of that section of `rules_*.txt`, with `a 3` for each `^` |
| `<3-40>` | a number |
| `%B %Y` | the moment that its mark or rule names; `a` to `e` are in calendar order |
| `<scale year day>` | nothing, but dates are now at one of these scales, whatever the topic |
| `<A.clause 3 @a>` | an action from `topics_*.txt` in a form from `rules_clauses.txt` |
| `<N 3>`, `<Q 1-4>` | an event noun: N, O and P are brief, Q and R last a while |
| `<F.start 3 @a>` | a phrase from `relations.txt`: F and G share a relation, H has another |

A to E are brief acts of the main actor, and K and L last a while. W to Z are brief acts of any
actor in the topic, and U and V last a while.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from .lexicon import Record, inflect, records, sections
from .moments import draw_moments, spell

_TWINS = re.compile(r"\(([^()]*?)//([^()]*)\)")
_CHOICE = re.compile(r"\{([^{}]*)\}")
_REFERENCE = re.compile(r"<([\w.-]+) ?([^<>]*)>")
_NAMED_TIME = re.compile(r"\[[^\[\]|]*\|[DT] ([a-e])\b")
_VARIABLE = re.compile(r"\$([a-z]+)")
_POSSESSIVES = {"he": "his", "she": "her", "it": "its", "they": "their", "we": "our", "I": "my"}


@dataclass
class _Actor:
    record: Record
    name: str
    pronoun: str
    mentioned: bool = False


class Expansion:
    """The choices made for one passage. Twins have the same seed and `side` 0 and 1."""

    def __init__(self, topic: str, seed: int, side: int) -> None:
        self.topic, self.seed, self.side = topic, seed, side
        self.streams: dict[str, Random] = {}
        self.used: set[str] = set()
        self.filled: dict[str, str] = {}
        self.actors: dict[str, _Actor] = {}
        self.record = records("topics_*.txt")[topic]
        self._choose_scale(self.record["scale"])
        self.pronoun = self._stream("pronoun").choice(["he", "she"])

    def expand(self, text: str, tags: str = "") -> str:
        text = _TWINS.sub(lambda match: match[1 + self.side], text)
        while match := _CHOICE.search(text):
            choice = self._stream(match[1]).choice(match[1].split(";"))
            text = text[: match.start()] + choice + text[match.end() :]
        text = _NAMED_TIME.sub(lambda match: self._spell(match[0], match[1]), text)
        text = self._spell(text, tags[:1]).replace("^", tags)
        return _REFERENCE.sub(lambda match: self._refer(match[1], match[2] or tags), text)

    def _spell(self, text: str, name: str) -> str:
        if "%" not in text:
            return text
        return spell(text, self.moments.get(name) or draw_moments("day", self._stream("any"))["a"])

    def _choose_scale(self, scales: Sequence[str]) -> None:
        self.scale = self._stream("scale").choice(scales)
        self.moments = draw_moments(self.scale, self._stream("moments"))

    def _stream(self, key: str) -> Random:
        """Each kind of choice has its own, so that a different cue changes nothing else."""
        if key not in self.streams:
            self.streams[key] = Random(f"{self.seed} {key}")
        return self.streams[key]

    def _fresh(self, key: str, options: Sequence[str]) -> str:
        unused = [option for option in options if option not in self.used]
        choice = self._stream(key).choice(unused or options)
        self.used.add(choice)
        return choice

    def _refer(self, name: str, tags: str) -> str:
        slot, _, form = name.partition(".")
        if bounds := re.fullmatch(r"(\d+)-(\d+)", name):
            return str(self._stream(name).randint(int(bounds[1]), int(bounds[2])))
        if name == "scale":
            self._choose_scale(tags.split())
            return ""
        if slot in ("F", "G", "H"):
            return self._fluent(slot, form, tags)
        if slot in ("N", "O", "P", "Q", "R"):
            noun = self._fresh(slot, self.record["event" if slot < "Q" else "spell"])
            return self.expand(re.sub(r"\*([\w-]+)", r"[\1|^]", noun), tags)
        if slot.isupper():
            return self._clause(slot, form, tags)
        if name in ("he", "his"):
            return self.pronoun if name == "he" else _POSSESSIVES[self.pronoun]
        rules = sections("rules_*.txt")
        if scaled := rules.get(f"{name}.{self.scale}"):
            # A writer keeps to one spelling of dates.
            return self.expand(Random(f"{self.seed} {name}").choice(scaled), tags)
        lines = rules.get(f"{name}.{self.pronoun}") or rules[name]
        return self.expand(self._stream(name).choice(lines), tags)

    def _actor(self, slot: str) -> _Actor:
        """The slot's actor. Slots that draw the same record share one, and so a pronoun."""
        topics = records("topics_*.txt")
        cast = [name for name in topics if name.startswith(f"{self.topic}.")]
        name = Random(f"{self.seed} {slot if slot >= 'U' else 'A'}").choice(cast)
        if name not in self.actors:
            record = topics[name]
            subjects = [(kind, text) for kind in _POSSESSIVES for text in record.get(kind, [])]
            kind, text = self._stream(name).choice(subjects)
            self.actors[name] = _Actor(record, text, self.pronoun if kind == "he" else kind)
        return self.actors[name]

    def _clause(self, slot: str, form: str, tags: str) -> str:
        actor = self._actor(slot)
        if slot not in self.filled:
            self.filled[slot] = self._fresh(
                slot, actor.record["keeps" if slot in "KLUV" else "does"]
            )
        words = _verb_phrases(self.filled[slot], actor.pronoun)
        words["who"] = actor.record.get("who", ["which" if actor.pronoun == "it" else "who"])[0]
        lines = sections("rules_*.txt")[f"form {form}"]
        line = self._stream(slot + form).choice(
            [line for line in lines if "object" in words or "$object" not in line]
        )
        if "$subject" in line:
            words["subject"] = actor.pronoun if actor.mentioned else actor.name
            actor.mentioned = True
        if "$name" in line:
            words["name"], actor.mentioned = actor.name, True
        line = _VARIABLE.sub(lambda match: words[match[1]], line)
        return self.expand(line.replace("$his", _POSSESSIVES[actor.pronoun]), tags)

    def _fluent(self, slot: str, form: str, tags: str) -> str:
        relations = records("relations.txt")
        kind, _, form = form.rpartition(".")
        key = "H" if slot == "H" else "F"
        if key not in self.filled:
            names = [name for name in relations if name.startswith(kind or "person")]
            self.filled[key] = self._fresh(key, names)
        relation = relations[self.filled[key]]
        if form == "name":
            return self.filled[key].partition(" ")[2]
        phrase = self._fresh(slot + form, relation[form])
        if "$o" in phrase:
            phrase = phrase.replace("$o", f"[{self._fresh(slot, relation['o'])}|#{slot.lower()}]")
        return self.expand(f"[{phrase}|#s]" if form == "s" else phrase, tags)


def _verb_phrases(action: str, pronoun: str) -> dict[str, str]:
    """The forms of "send (the letter) home" or "be sent home", with the head marked."""
    plural = pronoun in ("they", "we")
    third = not plural and pronoun != "I"
    was = "were" if plural else "was"
    head, _, rest = action.removeprefix("be ").partition(" ")
    plain = rest.replace("(", "").replace(")", "")
    if action.startswith("be "):
        present = "is" if third else "are" if plural else "am"
        be = {"base": "be", "present": present, "past": was, "participle": "been"}
        be |= {"gerund": "being", "didnot": f"{was} not", "progressive": was}
        words = {form: f"{verb} [{head}|^] {plain}" for form, verb in be.items()}
    else:
        words = {form: f"[{verb}|^] {plain}" for form, verb in inflect(head).items()}
        words["present"] = words["present" if third else "base"]
        words["didnot"] = "{did not;did not;didn't} " + words["base"]
        words["progressive"] = f"{was} {words['gerund']}"
        if "$" not in rest and (parts := re.fullmatch(r"(.*)\((.*)\)(.*)", rest)):
            many = re.search(r"[^su]s$|people$|children$|men$", parts[2].split(" of ")[0])
            words["object"] = parts[2]
            words["bare"] = re.sub("^(the|an?) ", "", parts[2])
            words["passive"] = f"[{inflect(head)['participle']}|^] {parts[1]}{parts[3]}"
            words["got"], words["gets"] = ("were", "are") if many else ("was", "is")
            words["hasbeen"] = "have been" if many else "has been"
    words |= {"was": was, "has": "has" if third else "have", "his": _POSSESSIVES[pronoun]}
    return words | {"is": "is" if third else "are" if plural else "am"}
