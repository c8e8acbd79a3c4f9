// One person's way through a list of sheets: where they are, what they did, and undoing it. It knows nothing of the
// screen. A subclass gives `routes`, `keysLeft(sheet)`, `apply(sheet, operation)`, `update(sheet, standing)`,
// `begin(chunk)` and `context()`.
import { kept } from "./dom.js";
import { Outbox } from "./outbox.js";
import { Pile } from "./pile.js";

const UNDO_DEPTH = 200;
const PAUSE_MS = 1500;

export class Sitting {
  constructor(token, changed) {
    this.token = token;
    this.changed = changed;
    this.outbox = Outbox.of(token);
    this.phase = "loading"; // or grading, waiting (for the next sheet), finished, empty
    this.sheet = null;
    this.cursor = 0; // which chunk
    this.board = null;
    this.lastSent = 0;
    this.said = "";
    this.trouble = "";
  }

  get undoScope() {
    return this.routes;
  }

  hasWork(sheet) {
    return this.keysLeft(sheet) > 0;
  }

  fewestKeys(sheet) {
    return this.keysLeft(sheet);
  }

  // `resume` is a query's number, which wins over where this browser stopped. `link` is its id, which wins over both.
  async open(filter, link, chunk, resume) {
    if (this.pile) this.pile.closed = true;
    Object.assign(this, { filter, phase: "loading", sheet: null, said: "" });
    this.bookmark = kept("localStorage", `regrade.place ${this.token} ${JSON.stringify(filter)}`);
    this.undoable = kept("sessionStorage", `regrade.undo ${this.undoScope}${this.token}`);
    this.done = this.undoable.get() ?? [];
    const place = this.bookmark.get();
    const pile = (this.pile = new Pile(this));
    this.changed();
    const page = await pile.open(link, resume ?? place?.query ?? this.fallback);
    if (!page) return;
    this.board = page.board;
    this.generation = page.board.generation;
    this.said = page.unknown_link ? `There is no query "${link}" to show here.` : "";
    const [first] = pile.sheets;
    const marked = place?.query === first?.no;
    if (!first) this.phase = "empty";
    else if (link || resume != null || marked) this.show(first, chunk ?? (marked ? place.chunk : null));
    else this.show(pile.sheets.find((sheet) => this.hasWork(sheet)) ?? first);
    this.changed();
  }

  show(sheet, chunk) {
    Object.assign(this, { sheet, phase: "grading" });
    this.begin(chunk);
    this.pile.fillAhead(sheet);
  }

  failed(message) {
    if (this.phase !== "grading") this.say(message);
  }

  say(text) {
    this.said = text;
    this.changed();
  }

  loaded(board) {
    if (board.revision >= this.board.revision) this.board = { ...this.board, ...board };
    if (this.phase === "waiting") this.nextQuery(true);
    this.changed();
  }

  replied(reply, context) {
    // Scores that were asked for under another filter must not be shown, least of all beside the blind sample.
    if (!Object.values(context).includes(this.filter)) reply = { refused: reply.refused };
    if (reply.board && this.board) this.board = { ...this.board, ...reply.board };
    for (const sheet of this.pile?.sheets ?? []) {
      if (!reply.standings?.[sheet.no]) continue;
      this.update(sheet, reply.standings[sheet.no]);
      for (const operation of this.outbox.pending) if (operation.query === sheet.no) this.apply(sheet, operation);
    }
    // After an import the sheets may show old texts. They are fetched again at the first pause in the typing.
    const paused = this.phase === "grading" && !this.search && Date.now() - this.lastSent > PAUSE_MS;
    if (paused && reply.board && reply.board.generation !== this.generation) {
      this.open(this.filter, this.sheet.id, this.sheet.cards[this.cursor]?.no).then(() =>
        this.say("Reloaded after an import."),
      );
    }
    const refusals = Object.values(reply.refused);
    if (refusals.length) {
      this.trouble = `Not saved (${refusals.length}): ${refusals[0]}`;
      this.open(this.filter, this.sheet?.id); // the screen must not go on showing what was refused
    }
  }

  // Make one undoable step out of some changes to a sheet.
  record(sheet, changes) {
    const step = changes.map((change) => {
      const before = this.apply(sheet, change);
      const { id } = this.send({ query: sheet.no, ...change });
      return { query: sheet.no, ...change, value: before, undoes: id };
    });
    if (!step.length) return;
    this.done = [...this.done.slice(1 - UNDO_DEPTH), { link: sheet.id, step }];
    this.undoable.set(this.done);
  }

  send(fields) {
    const operation = this.outbox.add(fields);
    this.lastSent = Date.now();
    this.pile.note(operation);
    return operation;
  }

  nextQuery(withWork) {
    const ahead = this.pile.after(this.sheet);
    const next = (withWork && ahead.find((sheet) => this.hasWork(sheet))) || ahead[0];
    if (next && (!withWork || this.hasWork(next) || this.pile.more)) this.show(next);
    else this.phase = this.pile.more ? "waiting" : "finished";
  }

  async previousQuery() {
    const { sheet, pile } = this;
    if (this.phase !== "grading") return this.show(sheet);
    const earlier = pile.sheets[pile.sheets.indexOf(sheet) - 1];
    if (earlier) return this.show(earlier);
    // No key may land on a chunk that is about to be replaced.
    this.phase = "loading";
    const fetched = await pile.before(sheet);
    if (pile.closed) return;
    this.show(fetched ?? sheet);
    this.say(fetched ? "" : (this.outbox.problem ?? "There is none before this."));
  }

  undo() {
    const last = this.done.pop();
    if (!last) return this.say("Nothing to undo here. Older changes can be reverted on the History page.");
    this.undoable.set(this.done);
    const [{ query, chunk }] = last.step;
    const sheet = this.pile.sheets.find(({ no }) => no === query);
    for (const change of last.step.toReversed()) {
      this.send(change);
      if (sheet) this.apply(sheet, change);
    }
    if (sheet) this.show(sheet, chunk);
    else this.open(this.filter, last.link, chunk).then(() => this.say(`Undone, in ${last.link}.`));
    this.said = "Undone.";
  }
}
