// The sheets (one for each query) that the browser holds, fetched well ahead so that grading never waits.
import { call, pause } from "./api.js";

const CHUNKS_AHEAD = 250; // at full speed, enough to outlast a restart of the server
const MOST_AHEAD = 200;
const MOST_BEHIND = 100;
const RETRY_MS = 400;

export const needsGrade = (card) => card.text != null && card.mine == null;
export const hasWork = (sheet) => sheet.mark === "ok" && sheet.cards.some(needsGrade);

// What an operation changes on screen. Returns the value that it replaces.
export function apply(sheet, { kind, chunk, value }) {
  const holder = chunk == null ? sheet : sheet.cards.find((card) => card.no === chunk);
  const field = { grade: "mine", status: "mark" }[kind] ?? kind;
  if (!holder) return null;
  const before = holder[field];
  holder[field] = value;
  if (kind === "status") sheet.status = null; // the server says whether a mark is in force
  return before;
}

export class Pile {
  constructor(outbox, filter, events) {
    Object.assign(this, { outbox, filter, events }); // events: { loaded(board), failed(message) }
    this.sheets = [];
    this.first = 0; // the place of sheets[0] among all that pass the filter
    this.total = 0;
    this.more = false;
    this.closed = false;
    this.filling = false;
    this.unseen = new Set(); // for each fetch in flight, the operations that its reply may not reflect
  }

  note(operation) {
    for (const operations of this.unseen) operations.push(operation);
  }

  async fetch(route, body) {
    const operations = [...this.outbox.pending];
    this.unseen.add(operations);
    try {
      while (!this.closed) {
        try {
          const page = await call(this.outbox.token, route, { filter: this.filter, ...body });
          for (const sheet of page.sheets) {
            for (const operation of operations) if (operation.query === sheet.no) apply(sheet, operation);
          }
          return this.closed ? null : page;
        } catch (refusal) {
          this.events.failed(refusal.message);
          await pause(refusal.status ? 5 * RETRY_MS : RETRY_MS);
        }
      }
      return null;
    } finally {
      this.unseen.delete(operations);
    }
  }

  async open(link, resume) {
    const page = await this.fetch("open", { link, resume });
    if (page) Object.assign(this, { sheets: page.sheets, first: page.index, total: page.total, more: page.more });
    return page;
  }

  place(sheet) {
    return this.first + this.sheets.indexOf(sheet);
  }

  after(sheet) {
    return this.sheets.slice(this.sheets.indexOf(sheet) + 1);
  }

  async before(sheet) {
    if (sheet === this.sheets[0]) {
      const page = await this.fetch("more", { beyond: sheet.no, backwards: true });
      if (page && sheet === this.sheets[0]) {
        this.sheets.unshift(...page.sheets.sort((a, b) => a.no - b.no));
        this.first = Math.max(this.first - page.sheets.length, 0);
      }
    }
    return this.sheets[this.sheets.indexOf(sheet) - 1];
  }

  async fillAhead(current) {
    this.current = current;
    const behind = this.sheets.indexOf(current) - MOST_BEHIND;
    if (behind > 0) this.first += this.sheets.splice(0, behind).length;
    if (this.filling) return;
    this.filling = true;
    while (this.more && this.runsLow()) {
      const page = await this.fetch("more", { beyond: this.sheets.at(-1).no });
      if (!page) break;
      this.sheets.push(...page.sheets.sort((a, b) => a.no - b.no));
      this.more = page.more;
      this.events.loaded(page.board);
    }
    this.filling = false;
  }

  runsLow() {
    const ahead = this.after(this.current);
    const cards = ahead.flatMap((sheet) => sheet.cards);
    return ahead.length < MOST_AHEAD && cards.filter(needsGrade).length < CHUNKS_AHEAD && cards.length < 20 * CHUNKS_AHEAD;
  }
}
