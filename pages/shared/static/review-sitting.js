// A sitting on the Review page: what each of its actions does.
import { Sitting } from "./sitting.js";

const SEVERITIES = ["minor", "moderate", "severe"];
const yesNo = (flag) => (flag ? "yes" : "no");
const topic = (kind, target) => `${kind} ${target ?? ""}`;
export const spanTarget = ({ start, end, quote }) => JSON.stringify([start, end, quote]);

export class ReviewSitting extends Sitting {
  claim = 0;

  get routes() {
    return "review/";
  }

  context() {
    return { review: this.filter, watching: this.sheet ? [this.sheet.no] : [] };
  }

  keysLeft({ mine, verdict }) {
    const settledByMe = ["hallucination", "refusal"].some((kind) => mine[topic(kind)] != null);
    return settledByMe || (verdict.confirmed && !Object.keys(mine).length) ? 0 : 1;
  }

  // What an operation changes on screen at once; the outcome follows with the server's reply. Returns what it replaces.
  apply(sheet, { kind, chunk, subject, target, value }) {
    if (subject === sheet.subject) {
      const before = sheet.mine[topic(kind, target)] ?? null;
      if (value == null) delete sheet.mine[topic(kind, target)];
      else sheet.mine[topic(kind, target)] = value;
      return before;
    }
    const cards = kind === "grade" ? sheet.cards.filter((card) => card.no === chunk) : [];
    const before = cards[0]?.mine ?? null;
    for (const card of cards) card.mine = value;
    return before;
  }

  update(sheet, standing) {
    if (standing.subject !== sheet.subject) return; // the run has been replaced since this sheet was fetched
    Object.assign(sheet, { verdict: standing.verdict, mine: standing.mine });
    for (const card of sheet.cards) card.mine = standing.own[card.no] ?? null;
    if (sheet === this.sheet) this.claim = Math.max(Math.min(this.claim, this.claims.length - 1), 0);
  }

  get claims() {
    return this.sheet.verdict.claims;
  }

  mine(kind, target) {
    return this.sheet.mine[topic(kind, target)];
  }

  verdictOf(claim) {
    return this.mine("span", spanTarget(claim)) ?? claim.verdict;
  }

  // With this person's own marks, which the server may not have answered yet.
  get hallucinates() {
    if (this.withdrawnMarks().length) return true;
    if (!this.claims.length) return Boolean(this.sheet.verdict.hallucination);
    return this.claims.some((claim) => this.verdictOf(claim) !== "supported");
  }

  get holdsAnswer() {
    const mine = this.mine("context_holds_answer");
    if (mine) return mine === "yes";
    return this.sheet.cards.some((card) => card.mine === "2") || this.sheet.verdict.context_holds_answer;
  }

  // After an undo only the server knows the outcome, and a key must not accept or overturn the one on screen.
  waitsForUndo() {
    const waits = this.outbox.pending.some(({ query, undoes }) => undoes && query === this.sheet.no);
    if (waits) this.say("That key did nothing: the undo has not been saved yet.");
    return waits;
  }

  // Whether it is the refusal that accepting and overturning are about.
  get aboutRefusal() {
    return this.sheet.verdict.refusal && (this.filter.tab === "refusals" || !this.hallucinates);
  }

  begin() {
    const doubts = this.claims.map((claim) => (claim.verdict === "supported" ? -1 : claim.doubt));
    this.point(this.sheet.cards.findIndex(({ grade }) => grade === 2)); // what a refusal overlooked
    this.choose(Math.max(doubts.indexOf(Math.max(...doubts)), 0));
    this.bookmark.set({ query: this.sheet.no });
  }

  choose(index) {
    this.claim = Math.max(Math.min(index, this.claims.length - 1), 0);
    const evidence = this.claims[this.claim]?.evidence;
    if (evidence) this.point(this.sheet.cards.findIndex(({ id }) => id === evidence.chunk_id));
  }

  point(index) {
    this.cursor = Math.max(Math.min(index, this.sheet.cards.length - 1), 0);
  }

  // Each verdict is [question, value, target]. One that this person has already given is not sent again.
  judge(verdicts, others = []) {
    const { sheet } = this;
    const changes = verdicts
      .filter(([kind, value, target]) => this.mine(kind, target) !== value)
      .map(([kind, value, target]) => ({ kind, value, target, subject: sheet.subject }));
    this.record(sheet, [...others, ...changes]);
  }

  settle(verdicts, words) {
    this.judge(verdicts);
    this.said = `${this.sheet.id}: ${words}`;
    this.nextQuery(true);
  }

  accept() {
    if (this.waitsForUndo()) return;
    const { verdict } = this.sheet;
    const verdicts = [["refusal", yesNo(verdict.refusal)]];
    // Accepting that something could not be checked, or that it is a refusal, says nothing of its claims.
    const silent = this.hallucinates ? this.aboutRefusal : verdict.outcome === "unchecked";
    if (!silent) verdicts.push(["hallucination", yesNo(this.hallucinates)]);
    if (this.aboutRefusal && this.holdsAnswer == null) verdicts.push(["context_holds_answer", "no"]);
    if (!silent && !verdict.refusal && !this.hallucinates) verdicts.push(["wrong", yesNo(verdict.wrong)]);
    this.settle(verdicts, "accepted");
  }

  // The answer stays on screen, since whether the context held it is still open.
  toggleRefusal() {
    this.judge([["refusal", yesNo(!this.sheet.verdict.refusal)]]);
  }

  overturn() {
    if (this.waitsForUndo()) return;
    if (this.aboutRefusal) return this.settle([["refusal", "no"]], "not a refusal");
    if (this.hallucinates) return this.settle([["hallucination", "no"], ...this.withdrawnMarks()], "no hallucination");
    if (this.sheet.verdict.wrong)
      return this.settle(
        [
          ["hallucination", "no"],
          ["wrong", "no"],
        ],
        "grounded and right",
      );
    if (this.claims.length && this.claims.every((claim) => this.mine("span", spanTarget(claim)) === "supported")) {
      return this.say("You have marked every claim as supported. Choose the one that is not, and press U.");
    }
    this.settle([["hallucination", "yes"]], "a hallucination");
  }

  // A mark on a claim outranks a verdict on the whole answer, so one's own must go with the flag.
  withdrawnMarks() {
    const marks = Object.entries(this.sheet.mine).filter(
      ([key, value]) => key.startsWith("span ") && value !== "supported",
    );
    return marks.map(([key]) => ["span", "supported", key.slice("span ".length)]);
  }

  holds(held) {
    const verdict = ["context_holds_answer", yesNo(held)];
    if (!this.sheet.verdict.refusal) return this.judge([verdict]);
    this.settle([["refusal", "yes"], verdict], held ? "an incorrect refusal" : "a correct refusal");
  }

  wrong() {
    if (this.mine("wrong") === "yes") return this.judge([["wrong", "no"]]);
    if (this.hallucinates || this.sheet.verdict.refusal)
      return this.say("Wrong is for answers that are grounded. Overturn the flag first.");
    this.settle(
      [
        ["hallucination", "no"],
        ["wrong", "yes"],
      ],
      "grounded, but wrong",
    );
  }

  markSpan(value, selected) {
    const span = selected ?? this.claims[this.claim];
    // With no claims, the mark is for the answer as a whole.
    if (!span) return this.judge([["hallucination", yesNo(value !== "supported")]]);
    const verdicts = [["span", value, spanTarget(span)]];
    if (value === "supported") {
      const overlaps = ([start, end]) => start < span.end && end > span.start;
      const marks = this.withdrawnMarks().filter(([, , target]) => target !== spanTarget(span));
      verdicts.push(...marks.filter(([, , target]) => overlaps(JSON.parse(target))));
      // Or one's own "hallucination" would be put down to the next claim.
      const faulty = this.claims.filter((claim) => this.verdictOf(claim) !== "supported");
      const clearsAll = faulty.every(({ start, end }) => overlaps([start, end]));
      if (clearsAll && this.mine("hallucination") === "yes") verdicts.push(["hallucination", "no"]);
    }
    this.judge(verdicts);
  }

  nextSeverity() {
    if (!this.hallucinates) return this.say("Only a hallucination has a severity.");
    const now = SEVERITIES.indexOf(this.mine("severity") ?? this.sheet.verdict.severity);
    this.judge([["severity", SEVERITIES[(now + 1) % SEVERITIES.length]]]);
  }

  covers({ text, covered }) {
    const mine = this.mine("fact", text);
    return mine ? mine === "yes" : Boolean(covered);
  }

  tickFact(index) {
    const fact = this.sheet.verdict.facts[index];
    if (fact) this.judge([["fact", yesNo(!this.covers(fact)), fact.text]]);
  }

  grade(value) {
    const card = this.sheet.cards[this.cursor];
    if (card?.text == null) return this.say("There is no chunk with text here to grade.");
    // A reviewer's word outranks the grades, so one's own earlier "not held" must give way too.
    const retracted =
      value === "2" && this.mine("context_holds_answer") === "no" ? [["context_holds_answer", "yes"]] : [];
    this.judge(retracted, card.mine === value ? [] : [{ kind: "grade", chunk: card.no, value }]);
    this.said = `Graded ${value}: ${card.id}`;
  }
}
