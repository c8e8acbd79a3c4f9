// The keyboard: every key, its action, and the words that the help overlay has for it.
export const KEYS = [
  { keys: ["0"], action: "grade0", help: "Not relevant, and on to the next chunk" },
  { keys: ["1"], action: "grade1", help: "Partly relevant, and on" },
  { keys: ["2"], action: "grade2", help: "Highly relevant, and on" },
  { keys: ["u"], action: "unsure", help: "Unsure: leave it for a reviewer" },
  { keys: ["s"], action: "skip", help: "Skip this chunk" },
  { keys: ["x"], action: "none", help: "None of these answers it: 0 for every chunk that you have not graded" },
  { keys: ["z"], action: "undo", help: "Undo" },
  { keys: ["n"], action: "note", help: "Note on this chunk" },
  { keys: ["ArrowDown", "j"], action: "down", help: "Next chunk", repeats: true },
  { keys: ["ArrowUp", "k"], action: "up", help: "Previous chunk", repeats: true },
  { keys: ["ArrowRight", "l"], action: "next", help: "Next query", repeats: true },
  { keys: ["ArrowLeft", "h"], action: "previous", help: "Previous query", repeats: true },
  { keys: ["PageDown", " "], action: "scrollDown", help: "Read on in a long chunk", repeats: true },
  { keys: ["PageUp"], action: "scrollUp", help: "Read back", repeats: true },
  { keys: ["r"], action: "reveal", help: "Show or hide ranks, earlier grades and the run's answer" },
  { keys: ["t"], action: "raw", help: "Tables and code as raw text" },
  { keys: ["/", "f"], action: "search", help: "Search all chunks for one that was not retrieved" },
  { keys: ["Escape"], action: "closeSearch", help: "Leave the search" },
  { keys: ["a"], action: "unanswerable", help: "The answer is not in the corpus" },
  { keys: ["b"], action: "bad", help: "Bad question" },
  { keys: ["e"], action: "edit", help: "Edit the reference answer and type, or note something about the query" },
  { keys: ["?"], action: "help", help: "This list" },
];

const NAMES = { ArrowDown: "↓", ArrowUp: "↑", ArrowRight: "→", ArrowLeft: "←", " ": "Space", Escape: "Esc" };
export const keyName = (key) => NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);

export function isTextBox(element) {
  return Boolean(element?.isContentEditable || element?.matches?.("input, textarea, select"));
}

export function bindingOf(event) {
  if (event.isComposing || event.altKey || !event.key) return undefined;
  let key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if ((event.ctrlKey || event.metaKey) && (key !== "z" || event.shiftKey)) return undefined;
  // By position, where the layout has another character there: the digits on AZERTY, the letters in other scripts.
  const [, digit, letter] = /^(?:Digit(\d)|Key([A-Z]))$/.exec(event.code) ?? [];
  if (digit && !event.shiftKey && !/\d/.test(key)) key = digit;
  if (letter && /^[^\0-\x7f]$/.test(key)) key = letter.toLowerCase();
  return KEYS.find(({ keys }) => keys.includes(key));
}
