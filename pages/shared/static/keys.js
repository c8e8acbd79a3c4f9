// From a key event to one of a page's bindings: { keys, action, help, repeats }.
const NAMES = { ArrowDown: "↓", ArrowUp: "↑", ArrowRight: "→", ArrowLeft: "←", " ": "Space", Escape: "Esc" };
export const keyName = (key) => NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);

export function isTextBox(element) {
  return Boolean(element?.isContentEditable || element?.matches?.("input, textarea, select"));
}

export function bindingOf(event, bindings) {
  if (event.isComposing || event.altKey || !event.key) return undefined;
  let key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if ((event.ctrlKey || event.metaKey) && (key !== "z" || event.shiftKey)) return undefined;
  // By position, where the layout has another character there: the digits on AZERTY, the letters in other scripts.
  const [, digit, letter] = /^(?:Digit(\d)|Key([A-Z]))$/.exec(event.code) ?? [];
  if (digit && !event.shiftKey && !/\d/.test(key)) key = digit;
  if (letter && /^[^\0-\x7f]$/.test(key)) key = letter.toLowerCase();
  return bindings.find(({ keys }) => keys.includes(key));
}
