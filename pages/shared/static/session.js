// One person's sitting at the desk: where they are, and what each action does. It knows nothing of the screen.
import { call } from "./api.js";
import { kept } from "./dom.js";
import { Outbox } from "./outbox.js";
import { Pile, apply, hasWork, needsGrade } from "./pile.js";

const UNDO_DEPTH = 200;

export class Session {
  constructor(token, changed) {
    this.token = token;
    this.changed = changed;
    this.outbox = Outbox.of(token);
    this.phase = "loading"; // or grading, waiting (for the next sheet), finished, empty
    this.sheet = null;
    this.cursor = 0;
    this.search = null; // { text, terms, cards } while search results stand in for the sheet's chunks
    this.board = null;
    this.said = "";
    this.trouble = "";
    this.undoable = kept("sessionStorage", `regrade.undo ${token}`);
    this.done = this.undoable.get() ?? [];
    this.outbox.listener = {
      context: () => ({ filter: this.filter, watching: this.sheet ? [this.sheet.no] : [] }),
      replied: (reply) => this.replied(reply),
      changed,
    };
  }

  get cards() {
    return this.search?.cards ?? this.sheet?.cards ?? [];
  }

  // Nothing can be judged unless it is on screen.
  get card() {
    return this.phase === "grading" ? this.cards[this.cursor] : undefined;
  }

  async open(filter, link, chunk, resume) {
    if (this.pile) this.pile.closed = true;
    Object.assign(this, { filter, phase: "loading", search: null, sheet: null, said: "" });
    this.bookmark = kept("localStorage", `regrade.place ${this.token} ${JSON.stringify(filter)}`);
    const place = this.bookmark.get();
    const pile = (this.pile = new Pile(this.outbox, filter, {
      loaded: (board) => this.loaded(board),
      failed: (message) => this.phase !== "grading" && this.say(message),
    }));
    this.changed();
    // A narrower list starts at its beginning, not at wherever the person last was in the full one.
    const page = await pile.open(link, resume ?? place?.query ?? (filter.show === "all" ? null : 0));
    if (!page) return;
    this.board = page.board;
    this.said = page.unknown_link ? `There is no query "${link}" in this dataset.` : "";
    const [first] = pile.sheets;
    if (!first) this.phase = "empty";
    else if (link || resume != null || place?.query === first.no) this.show(first, chunk ?? (place?.query === first.no ? place.chunk : null));
    else this.show(pile.sheets.find(hasWork) ?? first);
    this.changed();
  }

  show(sheet, chunk) {
    const wanted = sheet.cards.findIndex((card) => card.no === chunk);
    Object.assign(this, { sheet, search: null, phase: "grading" });
    this.point(wanted >= 0 ? wanted : Math.max(sheet.cards.findIndex(needsGrade), 0));
    this.pile.fillAhead(sheet);
  }

  point(index) {
    this.cursor = Math.max(Math.min(index, this.cards.length - 1), 0);
    if (!this.search) this.bookmark.set({ query: this.sheet.no, chunk: this.card?.no });
  }

  say(text) {
    this.said = text;
    this.changed();
  }

  loaded(board) {
    if (board.revision >= this.board.revision) this.board = board;
    if (this.phase === "waiting") this.nextQuery(true);
    this.changed();
  }

  replied(reply) {
    if (reply.board && this.board) this.board = reply.board;
    for (const sheet of this.pile?.sheets ?? []) {
      const standing = reply.standings?.[sheet.no];
      if (!standing) continue;
      const [before, now] = [sheet, standing].map(({ scores }) => scores[0]?.current?.hit_rate);
      if (before != null && now != null && before !== now) this.said = `${sheet.id} ${now ? "now passes" : "now fails"}.`;
      Object.assign(sheet, standing);
    }
    const refusals = Object.values(reply.refused);
    if (refusals.length) {
      this.trouble = `Not saved (${refusals.length}): ${refusals[0]}`;
      this.open(this.filter, this.sheet?.id); // the screen must not go on showing what was refused
    }
    this.changed();
  }

  // Make one undoable step out of some changes to a sheet.
  record(sheet, changes) {
    const step = changes.map((change) => {
      const before = this.applyEverywhere(sheet, change);
      const { id } = this.send({ query: sheet.no, ...change });
      return { query: sheet.no, chunk: change.chunk, kind: change.kind, value: before, undoes: id };
    });
    if (!step.length) return;
    this.done = [...this.done.slice(1 - UNDO_DEPTH), { link: sheet.id, step }];
    this.undoable.set(this.done);
  }

  applyEverywhere(sheet, change) {
    const found = this.search?.cards.find((card) => card.no === change.chunk);
    if (found && sheet === this.sheet && !sheet.cards.includes(found)) sheet.cards.push(found);
    return apply(sheet, change);
  }

  send(fields) {
    const operation = this.outbox.add(fields);
    this.pile.note(operation);
    return operation;
  }

  grade(value) {
    const { card } = this;
    if (!card) return this.say(this.phase === "finished" ? "" : "That key did nothing: no chunk is on screen.");
    if (card.text == null) return this.say("This chunk has no text, so it cannot be graded.");
    const correcting = card.mine != null;
    if (card.mine !== value) this.record(this.sheet, [{ kind: "grade", chunk: card.no, value }]);
    this.said = `${value === "unsure" ? "Marked unsure" : `Graded ${value}`}: ${card.id}`;
    if (correcting && this.cards[this.cursor + 1]?.text != null) this.point(this.cursor + 1);
    else this.skip();
  }

  skip() {
    const next = this.cards.findIndex((card, index) => index > this.cursor && needsGrade(card));
    if (next >= 0) this.point(next);
    else if (!this.search) this.nextQuery(true);
  }

  noneAnswers() {
    if (this.search) return this.say("Close the search first.");
    const rest = this.sheet.cards.filter(needsGrade);
    if (!rest.length) return this.say("No chunk here is left to grade.");
    this.record(this.sheet, rest.map((card) => ({ kind: "grade", chunk: card.no, value: "0" })));
    this.said = `Graded 0: the ${rest.length} chunks left in ${this.sheet.id}`;
    this.nextQuery(true);
  }

  nextQuery(withWork) {
    const ahead = this.pile.after(this.sheet);
    const next = (withWork && ahead.find(hasWork)) || ahead[0];
    if (next && (!withWork || hasWork(next) || this.pile.more)) this.show(next);
    else this.phase = this.pile.more ? "waiting" : "finished";
  }

  async previousQuery() {
    const { sheet, pile } = this;
    if (this.phase !== "grading") return this.show(sheet, this.card?.no);
    const earlier = pile.sheets[pile.sheets.indexOf(sheet) - 1];
    if (earlier) return this.show(earlier);
    // No key may land on a chunk that is about to be replaced.
    this.phase = "loading";
    const fetched = await pile.before(sheet);
    if (pile.closed) return;
    this.show(fetched ?? sheet);
    this.say(fetched ? "" : "This is the first query.");
  }

  mark(status, confirms = false) {
    const value = this.sheet.mark === status && !confirms ? "ok" : status;
    this.record(this.sheet, [{ kind: "status", value, confirms }]);
  }

  undo() {
    const last = this.done.pop();
    if (!last) return this.say("Nothing to undo here. Older changes can be reverted on the History page.");
    this.undoable.set(this.done);
    const [{ query, chunk }] = last.step;
    const sheet = this.pile.sheets.find(({ no }) => no === query);
    for (const change of last.step.toReversed()) {
      this.send(change);
      if (sheet) apply(sheet, change);
    }
    if (sheet) this.show(sheet, chunk);
    else this.open(this.filter, last.link, chunk);
    this.said = "Undone.";
  }

  async find(text) {
    const { sheet } = this;
    this.phase = "loading";
    this.changed();
    try {
      const found = await call(this.token, "search", { query: sheet.no, text });
      if (sheet !== this.sheet) return;
      const cards = found.cards.map((card) => sheet.cards.find(({ no }) => no === card.no) ?? card);
      Object.assign(this, { search: { text, terms: found.terms, cards }, cursor: 0, said: "" });
    } catch (refusal) {
      this.said = refusal.message;
    }
    if (sheet === this.sheet) this.phase = "grading";
    this.changed();
  }

  async saveGuideline(text) {
    this.board.guideline = (await call(this.token, "guideline", { text })).guideline;
    this.changed();
  }
}
