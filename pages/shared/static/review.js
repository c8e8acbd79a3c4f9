// The Review page: its keys, and the actions that are its own.
import { selectedSpan } from "./answer-view.js";
import { Desk, mounter, styleSheet } from "./desk.js";
import * as dialogs from "./dialogs.js";
import { ReviewSitting } from "./review-sitting.js";
import { FACT_KEYS, ReviewView } from "./review-view.js";

const KEYS = [
  { keys: ["a"], action: "accept", help: "Accept the outcome shown, and on to the next answer" },
  { keys: ["o"], action: "overturn", help: "Overturn it, and on" },
  { keys: ["c"], action: "held", help: "The context holds the answer. This settles a refusal as incorrect" },
  { keys: ["m"], action: "missing", help: "The answer is missing from the context. This settles a refusal as correct" },
  { keys: ["w"], action: "wrong", help: "Grounded but wrong, and on" },
  { keys: ["r"], action: "refusal", help: "It is a refusal after all, or is not" },
  { keys: ["v"], action: "severity", help: "Change a hallucination's severity" },
  { keys: ["ArrowDown"], action: "nextClaim", help: "Next claim, and its evidence", repeats: true },
  { keys: ["ArrowUp"], action: "previousClaim", help: "Previous claim", repeats: true },
  { keys: ["s"], action: "supported", help: "The claim, or the selected text, is supported" },
  { keys: ["u"], action: "unsupported", help: "It is unsupported" },
  { keys: ["x"], action: "contradicted", help: "It is contradicted" },
  { keys: ["j"], action: "down", help: "Next chunk of the context", repeats: true },
  { keys: ["k"], action: "up", help: "Previous chunk", repeats: true },
  { keys: ["0"], action: "grade0", help: "The outlined chunk is not relevant" },
  { keys: ["1"], action: "grade1", help: "It is partly relevant" },
  { keys: ["2"], action: "grade2", help: "It is highly relevant" },
  ...FACT_KEYS.map((key, index) => ({
    keys: [key],
    action: `fact${index}`,
    help: !index && "3 to 9 tick the required facts",
  })),
  { keys: ["ArrowRight", "l"], action: "next", help: "Next answer", repeats: true },
  { keys: ["ArrowLeft", "h"], action: "previous", help: "Previous answer", repeats: true },
  { keys: ["PageDown", " "], action: "scrollDown", help: "Read on in the context", repeats: true },
  { keys: ["PageUp"], action: "scrollUp", help: "Read back", repeats: true },
  { keys: ["n"], action: "note", help: "Note on this answer" },
  { keys: ["t"], action: "raw", help: "Tables and code as raw text" },
  { keys: ["z"], action: "undo", help: "Undo" },
  { keys: ["?"], action: "help", help: "This list" },
];

class ReviewDesk extends Desk {
  path = "/review";
  keys = KEYS;

  constructor({ token, grades, outcomes }) {
    super(ReviewSitting, new ReviewView(grades, outcomes), token);
    // Pressing a button must not clear the selection that it is about to mark.
    this.view.parts.finding.addEventListener(
      "mousedown",
      (event) => event.target.closest("button") && event.preventDefault(),
    );
  }

  click(event) {
    const place = Number(event.target.closest(".claim")?.dataset.claim ?? -1);
    if (place >= 0) this.sitting.choose(place);
    super.click(event);
  }

  actions() {
    const { sitting, view } = this;
    const mark = (verdict) => () => {
      sitting.markSpan(verdict, selectedSpan(view.parts.response));
      getSelection().removeAllRanges();
    };
    const step = (by) => () => {
      getSelection().removeAllRanges();
      sitting.choose(sitting.claim + by);
    };
    const facts = (sitting.sheet?.verdict.facts ?? []).map((_, index) => [
      `fact${index}`,
      () => sitting.tickFact(index),
    ]);
    return {
      accept: () => sitting.accept(),
      overturn: () => sitting.overturn(),
      held: () => sitting.holds(true),
      missing: () => sitting.holds(false),
      wrong: () => sitting.wrong(),
      refusal: () => sitting.toggleRefusal(),
      severity: () => sitting.nextSeverity(),
      nextClaim: step(1),
      previousClaim: step(-1),
      supported: mark("supported"),
      unsupported: mark("unsupported"),
      contradicted: mark("contradicted"),
      note: () => dialogs.answerNote(view.root, sitting),
      ...Object.fromEntries(facts),
    };
  }
}

export const mount = mounter(ReviewDesk, await Promise.all(["desk.css", "review.css"].map(styleSheet)));
