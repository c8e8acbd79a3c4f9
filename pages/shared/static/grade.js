// The Grade page: its keys, and the actions that are its own.
import { Desk, mounter, styleSheet } from "./desk.js";
import * as dialogs from "./dialogs.js";
import { GradeSitting } from "./grade-sitting.js";
import { GradeView } from "./grade-view.js";

const KEYS = [
  { keys: ["0"], action: "grade0", help: "Not relevant, and on to the next chunk" },
  { keys: ["1"], action: "grade1", help: "Partly relevant, and on" },
  { keys: ["2"], action: "grade2", help: "Highly relevant, and on" },
  { keys: ["u"], action: "unsure", help: "Unsure: leave it for a reviewer" },
  { keys: ["s"], action: "skip", help: "Skip this chunk" },
  { keys: ["x"], action: "none", help: "None of these answers it: 0 for every chunk that you have not graded" },
  { keys: ["z"], action: "undo", help: "Undo" },
  { keys: ["n"], action: "note", help: "Note on this chunk" },
  { keys: ["p"], action: "parent", help: "Show the text of this chunk's parent" },
  { keys: ["g"], action: "groups", help: "Evidence groups: for a question that needs several chunks" },
  { keys: ["ArrowDown", "j"], action: "down", help: "Next chunk", repeats: true },
  { keys: ["ArrowUp", "k"], action: "up", help: "Previous chunk", repeats: true },
  { keys: ["ArrowRight", "l"], action: "next", help: "Next query", repeats: true },
  { keys: ["ArrowLeft", "h"], action: "previous", help: "Previous query", repeats: true },
  { keys: ["PageDown", " "], action: "scrollDown", help: "Read on in a long chunk", repeats: true },
  { keys: ["PageUp"], action: "scrollUp", help: "Read back", repeats: true },
  {
    keys: ["r"],
    action: "reveal",
    help: "Show or hide ranks, earlier grades, the run's answer and the queue's reasons",
  },
  { keys: ["t"], action: "raw", help: "Tables and code as raw text" },
  { keys: ["/", "f"], action: "search", help: "Search all chunks for one that was not retrieved" },
  { keys: ["Escape"], action: "closeSearch", help: "Leave the search" },
  { keys: ["a"], action: "unanswerable", help: "The answer is not in the corpus" },
  { keys: ["b"], action: "bad", help: "Bad question" },
  { keys: ["e"], action: "edit", help: "Edit the reference answer and type, or note something about the query" },
  { keys: ["?"], action: "help", help: "This list" },
];

class GradeDesk extends Desk {
  path = "/grade";
  keys = KEYS;

  constructor({ token, grades }) {
    super(GradeSitting, new GradeView(grades), token);
    this.sitting.askForGroups = (afterwards) => dialogs.groups(this.view.root, this.sitting, afterwards);
  }

  actions() {
    const { sitting, view } = this;
    const unlessBlind = (action) => (sitting.blind ? () => sitting.say("Not in the blind sample.") : action);
    return {
      unsure: () => sitting.grade("unsure"),
      skip: () => sitting.skip(),
      none: () => sitting.noneAnswers(),
      reveal: unlessBlind(() => (view.look.reveal = !view.look.reveal)),
      unanswerable: () => sitting.mark("unanswerable"),
      bad: () => sitting.mark("bad_question"),
      confirm: () => sitting.mark(sitting.sheet.mark, true),
      clear: () => sitting.mark("ok"),
      note: () => dialogs.note(view.root, sitting),
      parent: () => dialogs.parent(view.root, sitting),
      groups: unlessBlind(() => dialogs.groups(view.root, sitting)),
      edit: () => dialogs.edit(view.root, sitting, this.data.types),
      search: unlessBlind(() => dialogs.search(view.root, sitting)),
      closeSearch: () => sitting.show(sitting.sheet),
    };
  }
}

export const mount = mounter(GradeDesk, [await styleSheet("desk.css")]);
