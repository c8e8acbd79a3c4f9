// The sheets (one for each query) that the browser holds, fetched well ahead so that grading never waits.
import { call, pause } from "./api.js";

const KEYS_AHEAD = 250; // at full speed, enough to outlast a restart of the server
const DEAL_AGAIN_AFTER = 5; // queries
const PAGE = 20;
const MOST_AHEAD = 200;
const MOST_BEHIND = 100;
const RETRY_MS = 400;

export class Pile {
  // The owner has: outbox, filter, routes, fewestKeys(sheet), apply(sheet, operation), loaded(board), failed(message).
  constructor(owner) {
    Object.assign(this, { owner, outbox: owner.outbox, filter: owner.filter });
    this.order = null; // the whole list, where the server's order could change during the sitting
    this.seen = null; // where the server deals the list out, the queries that it has dealt
    this.visited = new Set();
    this.dealtAt = 0; // how many had been visited when the best were last asked for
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

  async fetch(route, body, persists = true) {
    const operations = [...this.outbox.pending];
    this.unseen.add(operations);
    try {
      while (!this.closed) {
        try {
          const page = await call(this.outbox.token, this.owner.routes + route, { filter: this.filter, ...body });
          for (const sheet of page.sheets) {
            for (const operation of operations) if (operation.query === sheet.no) this.owner.apply(sheet, operation);
          }
          return this.closed ? null : page;
        } catch (refusal) {
          this.owner.failed(refusal.message);
          if (!persists) return null;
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
    if (page)
      Object.assign(this, {
        sheets: page.sheets,
        first: page.index,
        total: page.total,
        more: page.more,
        order: page.order,
        seen: page.dealt && page.sheets.map(({ no }) => no),
      });
    return page;
  }

  // Going back is tried once: while the server is away, the sheets ahead must stay within reach.
  async beyond(sheet, backwards) {
    if (this.seen) return backwards ? null : this.deal();
    if (!this.order) return this.fetch("more", { beyond: sheet.no, backwards }, !backwards);
    const at = this.order.indexOf(sheet.no);
    const numbers = backwards ? this.order.slice(Math.max(at - PAGE, 0), at) : this.order.slice(at + 1, at + 1 + PAGE);
    const page = await this.fetch("more", { numbers }, !backwards);
    return page && { ...page, more: page.sheets.length > 0 && at + 1 + PAGE < this.order.length };
  }

  async deal() {
    const page = await this.fetch("deal", { seen: this.seen });
    if (!page) return null;
    this.total = this.seen.length + page.total;
    this.seen.push(...page.sheets.map(({ no }) => no));
    return page;
  }

  // The queue learns from each grade. So its best now go before the sheets that were fetched long ago as a reserve.
  async dealAgain() {
    this.dealtAt = this.visited.size;
    const reserveFrom = () => this.sheets.findLastIndex(({ no }) => this.visited.has(no)) + 2;
    const reserve = new Set(this.sheets.slice(reserveFrom()).map(({ no }) => no));
    const page =
      reserve.size && (await this.fetch("deal", { seen: this.seen.filter((no) => !reserve.has(no)) }, false));
    if (!page) return;
    const others = (sheets) => (sheet) => !sheets.some(({ no }) => no === sheet.no);
    const fixed = this.sheets.slice(0, reserveFrom());
    const best = page.sheets.filter(others(fixed));
    this.sheets = [...fixed, ...best, ...this.sheets.slice(fixed.length).filter(others(best))];
    this.seen = [...new Set([...this.seen, ...best.map(({ no }) => no)])];
    this.owner.loaded(page.board);
  }

  // Which of how many.
  place(sheet) {
    return [this.first + this.sheets.indexOf(sheet) + 1, Math.max(this.total, this.first + this.sheets.length)];
  }

  after(sheet) {
    return this.sheets.slice(this.sheets.indexOf(sheet) + 1);
  }

  async before(sheet) {
    if (sheet === this.sheets[0]) {
      const page = await this.beyond(sheet, true);
      if (page && sheet === this.sheets[0]) {
        this.sheets.unshift(...page.sheets);
        this.first = Math.max(this.first - page.sheets.length, 0);
      }
    }
    return this.sheets[this.sheets.indexOf(sheet) - 1];
  }

  async fillAhead(current) {
    this.current = current;
    this.visited.add(current.no);
    const behind = this.sheets.indexOf(current) - MOST_BEHIND;
    if (behind > 0) this.first += this.sheets.splice(0, behind).length;
    if (this.filling) return;
    this.filling = true;
    if (this.seen && this.visited.size >= this.dealtAt + DEAL_AGAIN_AFTER) await this.dealAgain();
    while (this.more && this.runsLow()) {
      const page = await this.beyond(this.sheets.at(-1), false);
      if (!page) break;
      this.sheets.push(...page.sheets);
      this.more = page.more;
      this.owner.loaded(page.board);
    }
    this.filling = false;
  }

  runsLow() {
    const ahead = this.after(this.current);
    const sum = (count) => ahead.reduce((total, sheet) => total + count(sheet), 0);
    const keys = sum((sheet) => this.owner.fewestKeys(sheet));
    return ahead.length < MOST_AHEAD && keys < KEYS_AHEAD && sum(({ cards }) => cards.length) < 20 * KEYS_AHEAD;
  }
}
