// One chunk on screen.
import { button, fill, h } from "./dom.js";

const UNSPACED = /[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]/;
const FENCED_CODE = /^```[\w+-]*\n([^]*?)\n```$/m;
const FIGURE = /^[-−–(]?[$€£¥]?\s?\(?[\d.,\s]+%?\)?%?$/;
const STAKES = {
  doubtful_gold: "Can decide a test",
  near_duplicate: "A near copy of it has another grade",
  unlabelled: "The query has no labels yet",
  pool: "Evens out the runs",
  changed: "Only one of the two runs has it",
};

// Finds the query's words, with their endings: "audits" marks "audited".
export function termPattern(terms) {
  const parts = terms.flatMap((term) => {
    if (UNSPACED.test(term)) {
      const words = new Intl.Segmenter(undefined, { granularity: "word" }).segment(term);
      return [...words].map(({ segment }) => segment).filter((word) => word.length > 1);
    }
    const stem = term.length > 4 ? term.replace(/(?<=[a-z]{4})(ing|ies|ed|es|s|e|y)$/, "") : term;
    return `(?<![\\p{L}\\p{N}])${stem}${/\p{L}{4}$/u.test(stem) ? "\\p{L}{0,3}" : "s?"}(?![\\p{L}\\p{N}])`;
  });
  return parts.length ? new RegExp(`(${parts.join("|")})`, "iu") : null; // terms hold only letters, digits and _
}

function marked(text, pattern) {
  return pattern ? text.split(pattern).map((part, index) => (index % 2 ? h("mark", {}, part) : part)) : text;
}

function prose(text, pattern) {
  return text.split(FENCED_CODE).map((part, index) => {
    if (index % 2) return h("pre.code", {}, marked(part, pattern));
    return part.trim() && h("p", { dir: "auto" }, marked(part.replace(/^\n+/, "").trimEnd(), pattern));
  });
}

function table(rows, pattern) {
  const cell = ([text, header, colspan, rowspan]) =>
    h(`${header ? "th" : "td"}${FIGURE.test(text) ? ".figure" : ""}`, { colspan, rowspan }, marked(text, pattern));
  return h(
    "div.table",
    {},
    h(
      "table",
      {},
      rows.map((row) => h("tr", {}, row.map(cell))),
    ),
  );
}

function body(card, { pattern, raw }) {
  if (card.text == null) {
    return h("p.no-text", {}, "This chunk has no text, so it cannot be graded. Import a corpus file that holds it.");
  }
  if (raw) return h("pre", {}, marked(card.text, pattern));
  return (card.blocks ?? [card.text]).map((block) =>
    typeof block === "string" ? prose(block, pattern) : table(block, pattern),
  );
}

// Why a chunk is in the queue, in words that do not hint at its grade. The evidence shows with the ranks.
function stake({ kind, clears }) {
  if (kind === "may_clear") return clears.length > 1 ? `Can decide ${clears.length} tests` : "Can decide a test";
  return STAKES[kind];
}

function revealed(card, grades) {
  const named = (value) => (value === "unsure" ? "unsure" : `${value}, ${grades[value].toLowerCase()}`);
  return [
    card.queued?.reason ?? [],
    card.ranks.length ? card.ranks.map(([run, rank]) => `Rank ${rank} in ${run}`) : "Not retrieved",
    card.original == null ? "No original label" : `Original label: ${named(card.original)}`,
    card.groups ? `Evidence group ${card.groups}` : [],
    card.others.map(([name, value]) => `${name}: ${named(value)}`),
    card.other_notes.map(([name, note]) => `${name} noted: ${note}`),
  ]
    .flat()
    .map((text) => h("span.chip", {}, text));
}

export function cardView(card, place, count, look) {
  const choices = Object.entries(look.grades).map(([grade, name]) =>
    button(`grade${grade}`, look.brief ? "" : name, grade, { "data-value": grade, "aria-label": name, title: name }),
  );
  const flags = [
    card.stale && "Its text has changed since it was graded",
    look.brief && card.mine == null && card.grade != null && `Graded ${card.grade}`,
    card.settled && card.mine == null && "Somebody else has graded it",
    card.ruled_by && !card.rules && `Settled by ${card.ruled_by}: other grades no longer move it`,
    card.rules && "Your grade settles it",
    card.disputed && "Disputed",
    card.unsure && card.mine !== "unsure" && "Somebody is unsure",
  ];
  return h(
    "article.card",
    { "data-chunk": card.id, "data-place": place, "aria-label": `Chunk ${place + 1} of ${count}` },
    h(
      "header",
      {},
      h(
        "div.about",
        {},
        h("b", { dir: "auto" }, look.brief && `[${place + 1}] `, card.source ?? card.id),
        card.metadata.map(([name, value]) => h("span", { title: name, dir: "auto" }, value)),
        card.source != null && h("span.id", {}, card.id),
      ),
      card.text != null &&
        h(
          "div.choices",
          {},
          choices,
          !look.brief && [button("unsure", "Unsure", "U", { "data-value": "unsure" }), button("note", "Note", "N")],
          !look.brief && card.parent && button("parent", "Parent", "P"),
        ),
    ),
    h(
      "div.chips",
      {},
      flags.map((flag) => flag && h("span.chip.flag", {}, flag)),
      card.queued && stake(card.queued) && h("span.chip.stake", {}, stake(card.queued)),
      (look.reveal || card.rules) && revealed(card, look.grades),
    ),
    h("div.body", {}, body(card, look)),
    h("p.note", { dir: "auto" }),
  );
}

// The parts that a keystroke changes.
export function updateCard(element, card, current) {
  const state = JSON.stringify([card.mine, card.note, card.groups, current]);
  if (element.state === state) return;
  element.state = state;
  element.dataset.grade = card.mine ?? "";
  element.setAttribute("aria-current", current);
  for (const choice of element.querySelectorAll("[data-value]")) {
    choice.setAttribute("aria-pressed", choice.dataset.value === card.mine);
  }
  const groups = card.mine != null && card.groups && `Evidence group ${card.groups}. `;
  fill(element.lastChild, groups, card.note && `Your note: ${card.note}`);
}
