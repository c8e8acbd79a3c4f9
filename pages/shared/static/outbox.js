// Operations on their way to the server. Each is kept in the browser until the server says that it is committed,
// and has an id of its own, so sending it twice records it once.
import { call, pause } from "./api.js";

const PREFIX = "regrade.outbox ";
const BATCH = 100;
const RETRY_MS = 400;
const outboxes = new Map();

export class Outbox {
  // One for each pass, that is, for each person and dataset: work never goes out under another name.
  static of(token) {
    if (!outboxes.has(token)) outboxes.set(token, new Outbox(token));
    return outboxes.get(token);
  }

  static sendLeftovers() {
    for (const [, token] of storedKeys().map((key) => key.split(" "))) Outbox.of(token).send();
  }

  constructor(token) {
    this.token = token;
    this.problem = null;
    this.listener = null; // { context(), replied(reply, context), changed() }
    this.sending = false;
    this.fragile = false; // the browser would not store something, so closing the tab would lose it
    // A key for each operation, so that two tabs never overwrite each other's.
    this.pending = storedKeys()
      .filter((key) => key.startsWith(this.key("")))
      .map((key) => JSON.parse(localStorage.getItem(key)))
      .filter(Boolean)
      .sort((a, b) => a.order - b.order);
    addEventListener("beforeunload", (event) => this.fragile && this.pending.length && event.preventDefault());
  }

  key(id) {
    return `${PREFIX}${this.token} ${id}`;
  }

  add(fields) {
    const order = Math.max(Date.now() * 1000, (this.pending.at(-1)?.order ?? 0) + 1);
    const id = Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) => n.toString(16).padStart(2, "0")).join("");
    const operation = { ...fields, id, order };
    this.pending.push(operation);
    try {
      localStorage.setItem(this.key(id), JSON.stringify(operation));
    } catch {
      this.fragile = true;
    }
    queueMicrotask(() => this.send());
    return operation;
  }

  // One batch is in flight at a time, which keeps the order. With nothing pending, this asks for fresh scores.
  async send() {
    if (this.sending) return;
    this.sending = true;
    try {
      do {
        if (!(await this.sendBatch())) break;
      } while (this.pending.length);
    } finally {
      this.sending = false;
    }
  }

  async sendBatch() {
    const batch = this.pending.slice(0, BATCH);
    const asker = this.listener;
    const context = asker?.context();
    let reply;
    try {
      reply = await call(this.token, "save", { operations: batch, ...context });
    } catch (refusal) {
      this.problem = refusal.message;
      this.listener?.changed();
      await pause(RETRY_MS);
      return refusal.status !== 401; // work for another database waits until that one is served again
    }
    const settled = new Set([...reply.saved, ...Object.keys(reply.refused)]);
    this.problem = null;
    this.pending = this.pending.filter((operation) => !settled.has(operation.id));
    try {
      for (const id of settled) localStorage.removeItem(this.key(id));
    } catch {
      // Storage is switched off, so nothing was stored.
    }
    asker?.replied(reply, context);
    this.listener?.changed();
    return true;
  }
}

function storedKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  } catch {
    return [];
  }
}
