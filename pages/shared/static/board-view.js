// The side panel: saved state, scores, progress and the guideline.
import { button, h, number } from "./dom.js";

const percent = (value) => `${(100 * value).toFixed(1)}%`;
const threePlaces = (value) => value.toFixed(3);

export function saveState({ pending, problem, fragile }) {
  if (!pending.length)
    return { state: problem ? "offline" : "saved", text: problem ? `All saved. ${problem}` : "All saved" };
  if (!problem) return { state: "saving", text: `Saving ${pending.length}…` };
  const fate = fragile ? "Keep this tab open." : "They are kept in this browser and sent as soon as possible.";
  return { state: "unsaved", text: `${pending.length} not saved yet. ${problem} ${fate}` };
}

function line(label, meaning, name, { original, current }, format) {
  const [before, now] = [original, current].map((values) => (values?.[name] == null ? null : format(values[name])));
  return h(
    "div.line",
    { title: meaning },
    h("span", {}, label),
    h(
      "span",
      {},
      before != null && before !== now && h("span.before", {}, `${before} → `),
      h("b", { "data-score": name }, now ?? "–"),
    ),
  );
}

function scores(rows, k, formatHit) {
  const hit = `hit_rate@${k}: a relevant chunk is in the top ${k}. Original labels → current labels.`;
  if (rows.length > 1) return rows.map((row) => line(row.run, hit, "hit_rate", row, formatHit));
  return rows.map((row) => [
    line("Found an answer", hit, "hit_rate", row, formatHit),
    line(
      "Ranking quality",
      `ndcg@${k}: 1 when the top ${k} holds the best chunks in the best order.`,
      "ndcg",
      row,
      threePlaces,
    ),
    line("Graded", `judged@${k}: the share of the top ${k} that has a grade.`, "judged", row, percent),
  ]);
}

const heading = (title, { k, runs }) =>
  h("h2", {}, title, h("small", {}, runs.length > 1 ? `answer in top ${k}` : `top ${k}`));

export function queryScores(sheet, board) {
  if (!sheet?.scores.length) return [];
  const counts = sheet.scores.some(({ current }) => current);
  return [
    heading("This query", board),
    counts
      ? scores(sheet.scores, board.k, (hit) => (hit ? "yes" : "no"))
      : h("p.quiet", {}, "It does not count in the scores now."),
  ];
}

export function datasetScores(board) {
  const { runs, graded, retrieved, depth, k } = board;
  if (!runs.length) return h("p.quiet", {}, "Import a run to see scores.");
  return [
    heading("All queries", board),
    scores(runs, k, percent),
    runs.length === 1 && h("div.line", {}, h("span", {}, "Failing queries"), h("b", {}, number(runs[0].failures))),
    h("progress", { value: graded, max: Math.max(retrieved, 1), "aria-label": "Chunks graded" }),
    h("p.quiet", {}, `${number(graded)} of ${number(retrieved)} top-${depth} chunks have a grade`),
    board.outlook && h("p.quiet", {}, board.outlook),
  ];
}

export function sampleProgress({ graded, drawn }) {
  return [
    h("h2", {}, "Blind sample"),
    h(
      "p.quiet",
      {},
      "These queries were drawn at random. Ranks, old grades and scores stay hidden. Grade every chunk.",
    ),
    h("progress", { value: graded, max: Math.max(drawn, 1), "aria-label": "Queries graded" }),
    h("p.quiet", {}, `${number(graded)} of ${number(drawn)} queries are graded`),
  ];
}

export function guideline(board) {
  return [h("h2", {}, "Guideline", button("guideline", "Edit")), h("p.guideline", { dir: "auto" }, board.guideline)];
}
