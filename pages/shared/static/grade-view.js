// Draws the Grade page.
import { datasetScores, guideline, queryScores, sampleProgress } from "./board-view.js";
import { cardView, termPattern, updateCard } from "./card-view.js";
import { button, h, number } from "./dom.js";
import { View } from "./view.js";

const FRESH_MS = 600;
const PREPARE_MS = 45; // after the frame that shows this query
const MARKS = { unanswerable: "Marked as not in the corpus", bad_question: "Marked as a bad question" };
const NOTHING_LISTED = {
  queue:
    "No grade is likely to change a result. Choose Blind sample above to check the scores, or All queries to look through them.",
  pool: "Every run's top chunks have a grade.",
  changed: "Every chunk that only one of the two runs has in its top has a grade.",
  sample: "Nothing in the sample is left to grade. The Overview has the result.",
  all: "There are no queries here. Choose another type, or import some.",
  failures: "No query fails under this filter.",
  unjudged: "Every retrieved chunk under this filter has a grade.",
  review: "Nothing waits for a reviewer.",
};
const NO_TEXT = "Nothing that has a text is left here. Some chunks have none: import a corpus file to grade them.";

function nothingListed({ filter, pile, board }) {
  return pile?.seen && board.textless ? NO_TEXT : NOTHING_LISTED[filter.show];
}

export class GradeView extends View {
  constructor(grades) {
    super(grades);
    const main = [this.add("query"), this.toolbar(), this.cardList()];
    this.layOut(main, ["this-query", "dataset", "guide"]);
  }

  draw(sitting) {
    const { board, phase, pile, search } = sitting;
    const sheet = phase === "grading" ? sitting.sheet : null;
    const { reveal, raw } = this.look;
    const place = sheet && pile.place(sheet);
    const { cards, scores, ...shown } = sheet ?? {};
    const anotherQuery = sheet && this.root.dataset.query && this.root.dataset.query !== sheet.id;
    this.drawFrame(sitting, sheet);

    const groups = sheet && Object.keys(sitting.groupsOf(sheet)).length;
    this.part("query", [shown, place, reveal, groups], () => sheet && this.query(sheet, place, groups));
    // At speed it is easy to miss that the question has changed.
    if (anotherQuery) {
      const { classList } = this.parts.query.querySelector(".wording");
      classList.add("fresh");
      setTimeout(() => classList.remove("fresh"), FRESH_MS);
    }
    this.part(
      "tools",
      [reveal, raw, Boolean(sheet), Boolean(search), sitting.blind],
      () => sheet && this.tools(sitting),
    );
    this.drawCards(sitting, sheet);
    if (!board) return;
    this.part("this-query", [scores, board.k], () => queryScores(sheet, board));
    const { revision, ...standing } = board;
    this.part("dataset", standing, () => (board.sample ? sampleProgress(board.sample) : datasetScores(board)));
    this.part("guide", board.guideline, () => guideline(board));
  }

  drawCards(sitting, sheet) {
    const { cards, search, cursor, phase } = sitting;
    const list = this.parts.cards;
    const shows = [phase, sheet?.no, search?.text, sheet && cards.map(({ no }) => no), this.look.reveal, this.look.raw];
    const rebuilt = this.part("cards", shows, () => {
      this.cards = sheet ? this.takeCards(search ?? sheet) : [];
      setTimeout(
        () =>
          sheet &&
          sheet === sitting.sheet &&
          this.prepare(sitting.pile.after(sheet).find((next) => sitting.hasWork(next))),
        PREPARE_MS,
      );
      return sheet
        ? [this.cards, h("p.after", {}, this.afterCards(sheet, search))]
        : this.notice(phase, nothingListed(sitting));
    });
    this.cards.forEach((element, place) => updateCard(element, cards[place], place === cursor));
    const current = this.cards[cursor];
    if (rebuilt || current !== this.current) list.scrollTop = current && cursor ? current.offsetTop - 44 : 0;
    this.current = current;
  }

  buildCards({ cards, terms }, look) {
    const marking = { ...look, pattern: termPattern(terms) };
    return cards.map((card, place) => cardView(card, place, cards.length, marking));
  }

  // The next query's chunks are built while this one is read, so that its last key is as quick as the others.
  prepare(sheet) {
    const look = { ...this.look, reveal: false };
    this.prepared = sheet && { sheet, look, elements: this.buildCards(sheet, look) };
  }

  takeCards(holder) {
    const { sheet, look, elements } = this.prepared ?? {};
    this.prepared = null;
    const fits = sheet === holder && look.raw === this.look.raw && look.reveal === this.look.reveal;
    return fits ? elements : this.buildCards(holder, this.look);
  }

  afterCards(sheet, search) {
    if (search) return search.cards.length ? "End of the search results." : "No chunk has these words.";
    if (!sheet.cards.length) return "There is no chunk to show for this query. Search for one that answers it.";
    return sheet.deeper ? `${number(sheet.deeper)} more are ranked deeper. Choose a larger top above to see them.` : "";
  }

  query(sheet, place, groups) {
    const labelled = (label, text) => h("p.answer", { dir: "auto" }, h("b", {}, `${label} `), text);
    return [
      h(
        "nav",
        { "aria-label": "Queries" },
        this.stepper("Query", sheet, place),
        sheet.query_type && h("span.chip", {}, sheet.query_type),
        groups > 1 && h("span.chip.flag", {}, `Needs a chunk from each of ${groups} evidence groups`),
        h("span.gap"),
        button("unanswerable", "Not in the corpus", "A", { "aria-pressed": String(sheet.mark === "unanswerable") }),
        button("bad", "Bad question", "B", { "aria-pressed": String(sheet.mark === "bad_question") }),
        button("edit", "Edit", "E", { title: "Edit the reference answer and type" }),
      ),
      h(
        "div.wording",
        { tabindex: 0 },
        h("h2", { dir: "auto" }, sheet.text ?? "This query has no text. Import a topics file that holds it."),
        sheet.reference_answer && labelled("Reference answer", sheet.reference_answer),
        sheet.note && labelled("Your note", sheet.note),
        this.look.reveal && sheet.answers.map(([run, answer]) => labelled(`Answer of ${run}`, answer)),
        this.look.reveal && sheet.other_notes.map(([name, note]) => labelled(`${name} noted`, note)),
      ),
      sheet.mark !== "ok" && this.banner(sheet),
    ];
  }

  banner({ mark, status }) {
    const waits = status != null && status !== mark;
    const effect = waits
      ? " It has a relevant chunk, so it counts until a reviewer confirms."
      : " It is left out of the scores.";
    return h(
      "p.banner",
      {},
      h("span", {}, `${MARKS[mark]}.`, status != null && effect),
      waits && button("confirm", "Confirm as reviewer"),
      button("clear", "Remove the mark"),
    );
  }

  tools({ search, blind }) {
    const pressed = (on) => ({ "aria-pressed": String(on) });
    return [
      search
        ? button("closeSearch", "Leave the search", "Esc", { class: "primary" })
        : button("none", "None of these answers it", "X"),
      button("skip", "Skip", "S"),
      button("undo", "Undo", "Z"),
      !blind && button("search", "Search", "/"),
      !blind && button("groups", "Groups", "G", { title: "Evidence groups of this chunk" }),
      h("span.gap"),
      !blind && button("reveal", "Ranks, old grades, answer", "R", pressed(this.look.reveal)),
      button("raw", "Raw text", "T", pressed(this.look.raw)),
      button("help", "Keys", "?"),
    ];
  }
}
