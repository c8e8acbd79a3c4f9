// A sitting on the Grade page: what each of its actions does.
import { call } from "./api.js";
import { Sitting } from "./sitting.js";

const listed = (groups) => (groups ? groups.split(",") : []);
const ungraded = (card) => card.text != null && card.mine == null && !card.settled;

export class GradeSitting extends Sitting {
  search = null; // { text, terms, cards } while search results stand in for the sheet's chunks
  askForGroups = null; // the desk's: asks which groups the current chunk is in, and then calls back

  get routes() {
    return "";
  }

  // A narrower list starts at its beginning, not at wherever the person last was in the full one.
  get fallback() {
    return this.filter.show === "all" ? null : 0;
  }

  context() {
    return { filter: this.filter, watching: this.sheet ? [this.sheet.no] : [] };
  }

  get blind() {
    return this.filter.show === "sample";
  }

  // An undo must not carry anybody into or out of the blind sample.
  get undoScope() {
    return this.blind ? "blind " : "";
  }

  // The evidence groups by number, each with its chunks' texts.
  groupsOf({ cards, members }) {
    const groups = {};
    for (const { groups: spelled, text } of [
      ...cards,
      ...members.filter(({ no }) => !cards.some((c) => c.no === no)),
    ]) {
      for (const number of listed(spelled)) (groups[number] ??= []).push(text ?? "");
    }
    return groups;
  }

  needsGroups(sheet) {
    return Object.keys(this.groupsOf(sheet)).length > 1;
  }

  // A queued chunk is passed over once other chunks have cleared every failure that it could.
  needsGrade(card, sheet = this.sheet) {
    if (!ungraded(card)) return false;
    if (sheet.members.length) return true; // with evidence groups, one relevant chunk may not be enough
    const { cards } = sheet;
    const clears = (other, run) => other.queued?.clears.includes(run) && other.mine >= this.board.min_grade;
    const cleared = (run) => cards.some((other) => clears(other, run));
    return !(card.queued?.kind === "may_clear" && card.queued.clears.every(cleared));
  }

  keysLeft(sheet) {
    return sheet.mark === "ok" ? sheet.cards.filter((card) => this.needsGrade(card, sheet)).length : 0;
  }

  fewestKeys(sheet) {
    const mayEndAtOnce = sheet.cards.some((card) => card.queued?.kind === "may_clear");
    return Math.min(this.keysLeft(sheet), mayEndAtOnce ? 1 : Infinity);
  }

  record(sheet, changes) {
    const rules = ({ kind, chunk }) => kind === "grade" && sheet.cards.find(({ no }) => no === chunk)?.rules;
    super.record(
      sheet,
      changes.map((change) => ({ confirms: Boolean(rules(change)), blind: this.blind, ...change })),
    );
  }

  // What an operation changes on screen. Returns the value that it replaces.
  apply(sheet, { kind, chunk, value, subject, blind }) {
    if (this.blind && kind === "grade" && !blind) return null;
    const found = sheet === this.sheet && this.search?.cards.find((card) => card.no === chunk);
    if (found && !sheet.cards.includes(found)) sheet.cards.push(found);
    const holder = chunk == null ? sheet : sheet.cards.find((card) => card.no === chunk);
    const field = { grade: "mine", status: "mark" }[kind] ?? kind;
    if (!holder || subject) return null;
    const before = holder[field];
    holder[field] = value;
    if (kind === "status") sheet.status = null; // the server says whether a mark is in force
    return before;
  }

  update(sheet, standing) {
    const [before, now] = [sheet, standing].map(({ scores }) => scores[0]?.current?.hit_rate);
    if (before != null && now != null && before !== now) this.said = `${sheet.id} ${now ? "now passes" : "now fails"}.`;
    Object.assign(sheet, { scores: standing.scores, status: standing.status });
    for (const card of sheet.cards) card.mine = standing.own[card.no] ?? null;
  }

  begin(chunk) {
    const { cards } = this.sheet;
    const wanted = cards.findIndex((card) => card.no === chunk);
    this.search = null;
    this.point(
      wanted >= 0
        ? wanted
        : Math.max(
            cards.findIndex((card) => this.needsGrade(card)),
            0,
          ),
    );
  }

  get cards() {
    return this.search?.cards ?? this.sheet?.cards ?? [];
  }

  // Nothing can be judged unless it is on screen.
  get card() {
    return this.phase === "grading" ? this.cards[this.cursor] : undefined;
  }

  point(index) {
    this.cursor = Math.max(Math.min(index, this.cards.length - 1), 0);
    if (!this.search) this.bookmark.set({ query: this.sheet.no, chunk: this.card?.no });
  }

  grade(value) {
    const { card } = this;
    if (!card) return this.say("That key did nothing: no chunk is on screen.");
    if (card.text == null) return this.say("This chunk has no text, so it cannot be graded.");
    const correcting = card.mine != null;
    this.record(this.sheet, [{ kind: "grade", chunk: card.no, value }]);
    this.said = `${value === "unsure" ? "Marked unsure" : `Graded ${value}`}: ${card.id}`;
    const onward = () => {
      if (correcting && this.cards[this.cursor + 1]?.text != null) this.point(this.cursor + 1);
      else this.skip();
    };
    if (value > 0 && !card.groups && this.needsGroups(this.sheet)) this.askForGroups(onward);
    else onward();
  }

  async parentText() {
    return call(this.token, "parent", { chunk: this.card.no });
  }

  skip() {
    const next = this.cards.findIndex((card, index) => index > this.cursor && this.needsGrade(card));
    if (next >= 0) this.point(next);
    else if (!this.search) this.nextQuery(true);
    else this.cursor = this.cards.length; // past the last result, where a key grades nothing
  }

  noneAnswers() {
    if (this.search) return this.say("Close the search first.");
    const rest = this.sheet.cards.filter(ungraded);
    if (!rest.length) return this.say("No chunk here is left to grade.");
    this.record(
      this.sheet,
      rest.map((card) => ({ kind: "grade", chunk: card.no, value: "0", unless_graded: true })),
    );
    this.said = `Graded 0: the ${rest.length} chunks left in ${this.sheet.id}`;
    this.nextQuery(true);
  }

  mark(status, confirms = false) {
    const value = this.sheet.mark === status && !confirms ? "ok" : status;
    this.record(this.sheet, [{ kind: "status", value, confirms }]);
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
