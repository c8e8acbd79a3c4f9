// Draws the Review page: the answer and its verdict on one side, the context on the other.
import { answerView, evidenceRange } from "./answer-view.js";
import { cardView, updateCard } from "./card-view.js";
import { button, h, number } from "./dom.js";
import { View } from "./view.js";

export const FACT_KEYS = ["3", "4", "5", "6", "7", "8", "9"];
const NOTHING_LISTED = {
  changed: "The checks give both runs' answers the same outcomes.",
  hallucinations: "No answer of this run is flagged as a hallucination.",
  refusals: "No answer of this run is flagged as a refusal.",
  all: "This run has no answers to review.",
};
const pressed = (on) => ({ "aria-pressed": String(Boolean(on)) });
const line = (label, value, name) => h("div.line", {}, h("span", {}, label), h("b", { "data-score": name }, value));
const figure = (value) => (typeof value === "number" ? value.toFixed(3) : String(value ?? "–"));

export class ReviewView extends View {
  constructor(grades, outcomes) {
    super(grades);
    this.outcomes = outcomes;
    const answerSide = h(
      "div.answer-side",
      { tabindex: 0, role: "region", "aria-label": "Answer" },
      this.add("outcome"),
      this.add("response", "p", { dir: "auto" }),
      this.add("finding"),
      this.add("facts"),
    );
    this.layOut(
      [this.add("query"), this.toolbar(), h("div.sides", {}, answerSide, this.cardList())],
      ["this-answer", "dataset"],
    );
    this.root.classList.add("review");
  }

  draw(sitting) {
    const { board, phase, pile } = sitting;
    const sheet = phase === "grading" ? sitting.sheet : null;
    const place = sheet && pile.place(sheet);
    const judged = sheet && [sheet.no, sheet.verdict, sheet.mine];
    const fresh = (sheet?.id ?? "") !== this.root.dataset.query;
    this.drawFrame(sitting, sheet);
    this.part("query", [sheet?.no, place], () => sheet && this.query(sheet, place));
    this.part("tools", [judged, sitting.filter.tab, sheet && sitting.holdsAnswer], () => sheet && this.tools(sitting));
    this.part("outcome", judged, () => sheet && this.outcome(sitting));
    this.drawAnswer(sitting, sheet);
    this.part("finding", [judged, sitting.claim], () => sheet && this.finding(sitting));
    this.part("facts", judged, () => sheet && this.facts(sitting));
    this.drawContext(sitting, sheet);
    this.part("this-answer", judged, () => sheet && this.answerScores(sheet));
    if (board) this.part("dataset", { ...board, revision: 0 }, () => this.runScores(board));
    if (fresh) this.parts.response.parentNode.scrollTop = 0;
  }

  drawAnswer(sitting, sheet) {
    const claims = sheet?.verdict.claims.map((claim) => ({
      start: claim.start,
      end: claim.end,
      verdict: sitting.verdictOf(claim),
    }));
    const own = Object.entries(sheet?.mine ?? {}).filter(([key]) => key.startsWith("span "));
    const marks = new Map(
      (sheet?.verdict.spans ?? []).map(({ start, end, verdict }) => [`${start} ${end}`, { start, end, verdict }]),
    );
    for (const [key, verdict] of own) {
      const [start, end] = JSON.parse(key.slice("span ".length));
      marks.set(`${start} ${end}`, { start, end, verdict });
    }
    // Rebuilt only when a colour changes, or a selection would not last until its key.
    this.part(
      "response",
      [sheet?.no, sheet?.subject, claims, [...marks.values()]],
      () => sheet && answerView(sheet.answer, claims, [...marks.values()], sheet.hedges),
    );
    for (const piece of this.parts.response.querySelectorAll(".claim")) {
      const chosen = Number(piece.dataset.claim) === sitting.claim;
      if (chosen && piece.ariaCurrent === "false") piece.scrollIntoView({ block: "nearest" });
      piece.ariaCurrent = String(chosen);
    }
  }

  drawContext(sitting, sheet) {
    const list = this.parts.cards;
    const rebuilt = this.part("cards", [sitting.phase, sheet?.no, sheet?.subject, this.look.raw], () => {
      const look = { ...this.look, brief: true, pattern: null };
      this.cards = sheet?.cards.map((card, place) => cardView(card, place, sheet.cards.length, look)) ?? [];
      if (!sheet) return this.notice(sitting.phase, NOTHING_LISTED[sitting.filter.tab]);
      return [
        this.cards,
        h(
          "p.after",
          {},
          !sheet.cards.length && (sheet.recorded ? "The context was empty." : "The context was not recorded."),
        ),
      ];
    });
    this.cards.forEach((element, place) => updateCard(element, sheet.cards[place], place === sitting.cursor));
    const current = this.cards[sitting.cursor];
    const evidence = sheet?.verdict.claims[sitting.claim]?.evidence;
    const shows = JSON.stringify(evidence);
    if (rebuilt || current !== this.current || shows !== this.evidence) {
      const inCurrent = evidence && current?.dataset.chunk === evidence.chunk_id;
      const range = inCurrent && evidenceRange(current.querySelector(".body"), evidence.quote);
      CSS.highlights?.set("evidence", new Highlight(...(range ? [range] : [])));
      list.scrollTop = current && sitting.cursor ? current.offsetTop - 8 : 0;
      const below = range ? range.getBoundingClientRect().bottom - list.getBoundingClientRect().bottom : 0;
      if (below > 0) list.scrollTop += below + list.clientHeight / 3;
    }
    Object.assign(this, { current, evidence: shows });
  }

  query(sheet, place) {
    return [
      h(
        "nav",
        { "aria-label": "Answers" },
        this.stepper("Answer", sheet, place),
        h("span.gap"),
        button("note", "Note", "N"),
        button("undo", "Undo", "Z"),
        button("raw", "Raw text", "T"),
        button("help", "Keys", "?"),
      ),
      h(
        "div.wording",
        { tabindex: 0 },
        h("h2", { dir: "auto" }, sheet.text ?? "This query has no text."),
        sheet.reference_answer &&
          h("p.answer", { dir: "auto" }, h("b", {}, "Reference answer "), sheet.reference_answer),
      ),
    ];
  }

  tools(sitting) {
    const { verdict } = sitting.sheet;
    const held = sitting.mine("context_holds_answer");
    let choices = verdict.wrong
      ? ["wrong", "It is right"]
      : [verdict.outcome === "unchecked" ? "unchecked" : "grounded", "It hallucinates"];
    if (sitting.hallucinates) choices = ["hallucination", "No hallucination"];
    if (sitting.aboutRefusal) {
      const kind = sitting.hallucinates ? "a" : sitting.holdsAnswer ? "incorrect" : "correct";
      choices = [`${kind} refusal`, "Not a refusal"];
    }
    return [
      button("accept", `Accept: ${choices[0]}`, "A", { class: "primary" }),
      button("overturn", choices[1], "O"),
      !verdict.refusal &&
        !sitting.hallucinates &&
        button("wrong", "Wrong", "W", pressed(sitting.mine("wrong") === "yes")),
      sitting.hallucinates &&
        button("severity", `Severity: ${sitting.mine("severity") ?? verdict.severity ?? "…"}`, "V"),
      !sitting.aboutRefusal && button("refusal", "Refusal", "R", pressed(verdict.refusal)),
      h("span.gap"),
      h("span.quiet", {}, "The answer is"),
      button("held", "in the context", "C", pressed(held === "yes")),
      button("missing", "missing from it", "M", pressed(held === "no")),
    ];
  }

  outcome(sitting) {
    const { verdict, disputed, other_notes: others } = sitting.sheet;
    const note = sitting.mine("answer_note");
    const standing = verdict.outcome === "unchecked" ? "" : verdict.confirmed ? ", confirmed" : ", suspected";
    return [
      h("b", { "data-outcome": verdict.outcome }, this.outcomes[verdict.outcome] + standing),
      verdict.wrong &&
        h("b", { "data-outcome": "hallucination" }, verdict.wrong_confirmed ? "Wrong" : "Suspected wrong"),
      verdict.refusal && verdict.hallucination && h("span.chip", {}, "Also a refusal"),
      disputed && h("span.chip.flag", {}, "Disputed"),
      !verdict.hallucination && h("span.quiet", {}, verdict.reason),
      !sitting.sheet.answer.trim() && h("p.note", {}, "The answer is empty."),
      [...(note ? [["You", note]] : []), ...others].map(([name, text]) =>
        h("p.note", { dir: "auto" }, `${name} noted: ${text}`),
      ),
    ];
  }

  finding(sitting) {
    const { claims } = sitting;
    const claim = claims[sitting.claim];
    const own = claim && sitting.verdictOf(claim);
    const mark = (verdict, label, key) =>
      button(verdict, label, key, { ...pressed(own === verdict), "data-verdict": verdict });
    const cited = claim?.citations.map(({ marker, chunk_id: id }) => `${marker} is ${id ?? "not in the context"}`);
    return [
      claim && h("p", { dir: "auto" }, h("b", {}, `Claim ${sitting.claim + 1} of ${claims.length} `), claim.reason),
      cited?.length > 0 && h("p.quiet", {}, `${cited.join("; ")}.`),
      h(
        "div.choices",
        {},
        mark("supported", "Supported", "S"),
        mark("unsupported", "Unsupported", "U"),
        mark("contradicted", "Contradicted", "X"),
      ),
      h(
        "p.quiet",
        {},
        claim
          ? "↑ ↓ choose a claim. Or select any words of the answer, and mark those."
          : "These mark the whole answer, or any words of it that you select.",
      ),
    ];
  }

  facts(sitting) {
    const { facts } = sitting.sheet.verdict;
    const item = (fact, index) =>
      button(`fact${index}`, `${sitting.covers(fact) ? "☑" : "☐"} ${fact.text}`, FACT_KEYS[index], {
        role: "checkbox",
        "aria-checked": String(sitting.covers(fact)),
        dir: "auto",
      });
    return facts.length > 0 && [h("b", {}, "Required facts that the context covers"), facts.map(item)];
  }

  answerScores({ verdict, imported }) {
    return [
      h("h2", {}, "This answer"),
      line("Faithful", figure(verdict.faithfulness), "faithfulness"),
      line("Checks' doubt", figure(verdict.hallucination_score)),
      Object.entries(imported)
        .slice(0, 6)
        .map(([name, value]) => line(`Imported ${name}`, figure(value))),
    ];
  }

  runScores(board) {
    return [
      h("h2", {}, "This run"),
      line("Faithful", figure(board.faithfulness), "faithfulness"),
      line("Hallucination rate", figure(board.hallucination_rate), "hallucination_rate"),
      Object.entries(board.outcomes).map(([outcome, count]) => line(this.outcomes[outcome], number(count), outcome)),
      h("progress", { value: board.settled, max: Math.max(board.listed, 1), "aria-label": "Answers confirmed" }),
      h("p.quiet", {}, `${number(board.settled)} of ${number(board.listed)} in this tab are confirmed`),
    ];
  }
}
