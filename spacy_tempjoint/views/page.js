"use strict";
// Users' text enters the page only as text nodes.

const byId = (id) => document.getElementById(id);
const { documents, tags } = JSON.parse(byId("data").textContent);
const [list, texts, details] = ["rows", "texts", "details"].map(byId);
const rows = [...list.querySelectorAll(".row")];
const hint = [...details.children];

const RELATIONS = {
  BEFORE: ["before", "after"],
  AFTER: ["after", "before"],
  INCLUDES: ["includes", "within"],
  IS_INCLUDED: ["within", "includes"],
  SIMULTANEOUS: ["at the same time as", "at the same time as"],
  VAGUE: ["in no known order with", "in no known order with"],
};
const MAX_STEPS = 30;
const ROWS_IN_A_PAGE = 10;

let chosen = null;
let decorated = [];

documents.forEach((doc, i) => {
  doc.article = texts.children[i];
  doc.pieces = [...doc.article.querySelector(".text").children];
  doc.nodes.forEach((node, number) => {
    Object.assign(node, { doc, number, links: [], row: byId(`row-${i}-${number}`) });
  });
  for (const link of doc.links) {
    doc.nodes[link[0]].links.push(link);
    doc.nodes[link[1]].links.push(link);
  }
});

function nodeAt(element) {
  return documents[element.closest("[data-doc]").dataset.doc].nodes[element.dataset.node];
}

function piecesOf(node) {
  return node.pieces.flatMap((range) => node.doc.pieces.slice(...range));
}

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

// Explanations

function button(node) {
  const element = make("button", node.kind === "event" ? "event" : "time", node.name);
  element.title = node.row?.querySelector(".clause").textContent ?? "";
  element.addEventListener("click", () => {
    choose(node);
    details.focus({ preventScroll: true });
  });
  return element;
}

function mention(node) {
  const addsDate = node.kind !== "event" && node.when && node.when !== node.name;
  return addsDate ? [button(node), " ", make("small", "", node.when)] : button(node);
}

function otherEnd(link, node) {
  return node.doc.nodes[link[link[0] === node.number ? 1 : 0]];
}

/** A link as read from `node`, with what it rests on. */
function step(link, node, ...subject) {
  const [source, , label, score, datesAgree] = link;
  const other = otherEnd(link, node);
  const fromCalendar = node.kind !== "event" && other.kind !== "event";
  const percent = `${Math.min(Math.round(100 * score), 99)}%`;
  const reason = fromCalendar ? "calendar" : `${datesAgree ? "dates agree \u00b7 " : ""}${percent}`;
  const relation = RELATIONS[label][source === node.number ? 0 : 1];
  const claim = make("span", "", subject, ` ${relation} `, mention(other));
  return make("li", "", claim, make("small", "", reason));
}

function chain(steps) {
  const item = ([link, node]) => step(link, node, button(node));
  if (steps.length <= MAX_STEPS) return make("ul", "chain", steps.map(item));
  const skipped = make("li", "hint", `\u2026 ${steps.length - MAX_STEPS} more steps \u2026`);
  const [first, last] = [steps.slice(0, MAX_STEPS - 1), steps.at(-1)];
  return make("ul", "chain", first.map(item), skipped, item(last));
}

/** The links from an event's start (side 0) or end (1) to the date that bounds it. */
function stepsToDate(event, side) {
  const { towards, links, nodes } = event.doc;
  const steps = [];
  for (let point = 2 * event.number + side; point in towards[side]; ) {
    const [next, link] = towards[side][point];
    if (link !== null) steps.push([links[link], nodes[point >> 1]]);
    point = next;
  }
  return steps;
}

function sentence(event) {
  const words = (from, to) => event.doc.pieces.slice(from, to).map((p) => p.textContent).join("");
  const [[start, end]] = event.pieces;
  const [before, after] = [words(event.sentence[0], start), words(end, event.sentence[1])];
  return make(
    "blockquote",
    "",
    before.replace(/^[^]+([^]{300})$/u, "\u2026$1"),
    make("b", "", words(start, end)),
    after.replace(/^([^]{300})[^]+$/u, "$1\u2026"),
  );
}

function section(title, ...parts) {
  const content = parts.flat().filter(Boolean);
  return content.length ? [make("h3", "", title), ...content] : [];
}

function whyThen(event) {
  const time = event.doc.nodes[event.time];
  const dating = event.links.find((link) => otherEnd(link, event) === time);
  const bounds = event.bounds.flatMap((bound, side) => {
    if (!bound) return [];
    const claim = bound[0].toUpperCase() + bound.slice(1);
    if (!event.traced[side]) return make("p", "", `${claim}, by the order of the text's times.`);
    const steps = stepsToDate(event, side);
    if (steps.length === 1 && steps[0][0] === dating) return [];
    return [make("p", "", `${claim}, because`), chain(steps)];
  });
  const stated = dating && [make("p", "", "The text dates it:"), chain([[dating, event]])];
  if (stated || bounds.length) return section("When", stated, bounds);
  return section("When", make("p", "", "No link leads to a date."));
}

function whyHere(event) {
  if (!event.previous) return [];
  const { label, steps } = event.previous;
  if (steps.length === 1) return [];
  const previous = button(event.doc.nodes[event.number - 1]);
  if (!steps.length) {
    const guess = ["Nothing orders it against ", previous, ". It is listed later as a guess."];
    return section("Order", make("p", "", guess));
  }
  return section(
    "Order",
    make("p", "", button(event), ` ${RELATIONS[label][0]} `, previous, ", because"),
    chain(steps.map((link) => [link, event.doc.nodes[link[0]]])),
  );
}

function linksOf(node) {
  if (!node.links.length) return [];
  const number = (link) => otherEnd(link, node).number;
  const links = [...node.links].sort((a, b) => number(a) - number(b));
  return section(
    "Links",
    make("ul", "", links.map((link) => step(link, node))),
    make("p", "", make("small", "", "The model read these from the text, with this confidence.")),
  );
}

function describe(node) {
  const labels = (node.tags ?? []).flatMap((tag) => [" ", make("span", "tag", tags[tag])]);
  const parts = [
    make("h2", "", node.name, " ", make("small", "", node.when), labels),
    documents.length > 1 && make("span", "source", node.doc.name),
  ];
  if (node.kind === "event") {
    parts.push(sentence(node), whyThen(node), whyHere(node));
  } else if (node.kind === "fluent") {
    const roles = Object.entries(node.roles).map(([role, time]) =>
      make("li", "", make("span", "", `${role} `, mention(node.doc.nodes[time]))),
    );
    const none = make("p", "", "The text gives it no time.");
    parts.push(section("When", roles.length ? make("ul", "", roles) : none));
  } else {
    const readings = node.candidates.length && `It may mean ${node.candidates.join(" or ")}.`;
    parts.push(section("TIMEX3", make("p", "", node.value), readings && make("p", "", readings)));
  }
  return [...parts, linksOf(node)].flat().filter(Boolean);
}

// Choosing

/** Scrolls one pane alone: `scrollIntoView` would move a notebook around the page too. */
function reveal(element, pane, covered, slack) {
  if (!element?.getClientRects().length) return;
  const [inner, outer] = [element, pane].map((each) => each.getBoundingClientRect());
  const [above, below] = [outer.top + covered - inner.top, inner.bottom - outer.bottom];
  if (above > 0) pane.scrollTop -= above + slack;
  else if (below > 0) pane.scrollTop += Math.min(below + slack, -above);
}

function decorate(elements, className) {
  for (const element of elements.filter(Boolean)) {
    element.classList.add(className);
    decorated.push(element);
  }
}

function choose(node) {
  for (const element of decorated) element.classList.remove("chosen", "linked");
  decorated = [];
  chosen?.row?.setAttribute("aria-selected", "false");
  list.removeAttribute("aria-activedescendant");
  chosen = node;
  details.replaceChildren(...(node ? describe(node) : hint));
  details.classList.toggle("open", Boolean(node));
  details.scrollTop = 0;
  if (!node) return;
  const times = Object.values(node.roles ?? {}).map((time) => node.doc.nodes[time]);
  for (const other of [...node.links.map((link) => otherEnd(link, node)), ...times]) {
    decorate([other.row, ...piecesOf(other)], "linked");
  }
  decorate(piecesOf(node), "chosen");
  reveal(piecesOf(node)[0], texts, 0, texts.clientHeight / 3);
  if (node.row && !node.row.hidden) {
    node.row.setAttribute("aria-selected", "true");
    list.setAttribute("aria-activedescendant", node.row.id);
    reveal(node.row, list, list.querySelector(".head").offsetHeight, 60);
  }
}

for (const pane of [list, texts]) {
  pane.addEventListener("click", ({ target }) => {
    const element = target.closest("[data-node]:not(.off)");
    if (element) choose(nodeAt(element));
  });
}

list.addEventListener("keydown", (event) => {
  const shown = rows.filter((row) => !row.hidden);
  const at = shown.indexOf(chosen?.row);
  const to = {
    ArrowDown: at + 1,
    ArrowUp: at - 1,
    PageDown: at + ROWS_IN_A_PAGE,
    PageUp: at - ROWS_IN_A_PAGE,
    Home: 0,
    End: shown.length,
  }[event.key];
  if (to === undefined || !shown.length) return;
  event.preventDefault();
  choose(nodeAt(shown[Math.max(0, Math.min(to, shown.length - 1))]));
});

document.addEventListener("keydown", ({ key }) => key === "Escape" && choose(null));

// Filtering

function filter() {
  const off = [...document.querySelectorAll(".controls [name]:not(:checked)")].map((b) => b.name);
  const words = (byId("search")?.value ?? "").toLowerCase().split(/\s+/);
  const only = documents[byId("only")?.value];
  for (const row of rows) {
    const text = row.textContent.toLowerCase();
    row.hidden =
      off.some((tag) => row.classList.contains(tag)) ||
      (only && nodeAt(row).doc !== only) ||
      !words.every((word) => text.includes(word));
  }
  for (const doc of documents) doc.article.hidden = only && doc !== only;
  for (const piece of texts.querySelectorAll(".event")) {
    piece.classList.toggle("off", nodeAt(piece).row.hidden);
  }
  const nHidden = rows.filter((row) => row.hidden).length;
  byId("hidden").textContent = nHidden ? ` \u00b7 ${nHidden.toLocaleString("en")} hidden` : "";
  byId("nothing").hidden = nHidden < rows.length;
  if (chosen?.row?.hidden || chosen?.doc.article.hidden) choose(null);
}

document.querySelector(".controls").addEventListener("input", filter);
byId("to-scale")?.addEventListener("input", ({ target }) => {
  document.body.classList.toggle("spread", !target.checked);
});
