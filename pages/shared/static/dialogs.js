// The desk's dialogs. Each is bound to the sheet and chunk that were on screen when it opened.
import { fill, h } from "./dom.js";
import { keyName } from "./keys.js";

const MOST_CHARACTERS = 20_000;
const MOST_GROUPS = 30;

function open(root, title, content, onSave, afterwards) {
  const problem = h("p.trouble", { role: "alert" });
  const submit = async (event) => {
    event.preventDefault();
    try {
      const saving = onSave?.(Object.fromEntries(new FormData(form)));
      if (saving) await saving;
      close();
    } catch (refusal) {
      problem.textContent = refusal.message;
    }
  };
  const close = () => {
    if (!dialog.isConnected) return;
    dialog.close();
    dialog.remove();
    afterwards?.();
  };
  const form = h(
    "form",
    { onsubmit: submit },
    h("h2", {}, title),
    content,
    problem,
    h(
      "footer",
      {},
      onSave && h("button.primary", { type: "submit" }, h("kbd", {}, "Enter"), onSave.label ?? "Save"),
      h("button", { type: "button", onclick: close }, h("kbd", {}, "Esc"), onSave ? "Cancel" : "Close"),
    ),
  );
  const dialog = h("dialog", { "aria-label": title, onclose: close }, form);
  root.append(dialog);
  dialog.showModal();
  return dialog;
}

function textArea(label, name, value, rows) {
  const saveOnEnter = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  };
  const box = h("textarea", { name, rows, dir: "auto", maxlength: MOST_CHARACTERS, onkeydown: saveOnEnter }, value);
  return h("label", {}, h("span", {}, label, h("small", {}, "Shift+Enter starts a new line")), box);
}

function changes(holder, values, chunk) {
  return Object.entries(values)
    .map(([kind, value]) => ({ kind, chunk, value: value.trim() }))
    .filter(({ kind, value }) => value !== (holder[kind] ?? "").replaceAll("\r\n", "\n").trim());
}

export function note(root, sitting) {
  const { sheet, card } = sitting;
  if (card?.text == null) return sitting.say("Choose a chunk with text first. E takes a note on the whole query.");
  open(root, `Note on ${card.id}`, textArea("Why this grade?", "note", card.note, 3), (values) => {
    sitting.record(sheet, changes(card, values, card.no));
    sitting.changed();
  });
}

export function answerNote(root, sitting) {
  const { sheet } = sitting;
  const before = sitting.mine("answer_note") ?? "";
  open(root, `Note on the answer to ${sheet.id}`, textArea("Why this verdict?", "note", before, 3), ({ note }) => {
    if (note.trim() !== before)
      sitting.record(sheet, [{ kind: "answer_note", subject: sheet.subject, value: note.trim() }]);
    sitting.changed();
  });
}

export function edit(root, sitting, types) {
  const { sheet } = sitting;
  const fields = [
    textArea("Reference answer", "reference_answer", sheet.reference_answer, 4),
    h("label", {}, "Type", h("input", { name: "query_type", list: "types", value: sheet.query_type, maxlength: 100 })),
    h(
      "datalist",
      { id: "types" },
      types.map((value) => h("option", { value })),
    ),
    textArea("Your note on the query", "note", sheet.note, 2),
  ];
  open(root, `Edit ${sheet.id}`, fields, (values) => {
    sitting.record(sheet, changes(sheet, values));
    sitting.changed();
  });
}

export function groups(root, sitting, afterwards) {
  const { sheet, card } = sitting;
  if (card?.text == null) return sitting.say("Choose a chunk with text first.");
  if (card.mine == null && card.original == null) return sitting.say("Grade this chunk first.");
  const known = sitting.groupsOf(sheet);
  const count = Math.min(Math.max(...Object.keys(known), 1) + 1, MOST_GROUPS);
  const choice = (number) =>
    h(
      "label.group",
      {},
      h("input", { type: "checkbox", name: number, checked: card.groups.split(",").includes(String(number)) }),
      h("kbd", {}, number),
      h("span", { dir: "auto" }, known[number]?.map((text) => text.slice(0, 160)).join(" • ") ?? "A new group"),
    );
  const content = [
    h("p", {}, "A question with two or more groups needs a relevant chunk from each. Which part does this one give?"),
    Array.from({ length: count }, (_, place) => choice(place + 1)),
  ];
  const save = (ticked) => {
    const value = Object.keys(ticked).join(",");
    if (value !== card.groups || afterwards) sitting.record(sheet, [{ kind: "groups", chunk: card.no, value }]);
  };
  const dialog = open(root, `Evidence groups of ${card.id}`, content, save, () => {
    afterwards?.();
    sitting.changed();
  });
  dialog.onKey = (key) => /^[1-9]$/.test(key) && dialog.querySelector(`[name="${key}"]`)?.click();
}

export async function parent(root, sitting) {
  const { card } = sitting;
  if (!card?.parent) return sitting.say("This chunk has no parent.");
  // It opens before the text has come, so that no key meanwhile grades a chunk.
  const text = h("p.parent", { dir: "auto", tabindex: 0 }, "Loading…");
  const dialog = open(root, card.parent, text);
  dialog.classList.add("wide");
  dialog.onKey = (key) => key === "p" && dialog.close();
  try {
    const { whole, pieces } = await sitting.parentText();
    fill(
      text,
      pieces.map(([piece, own]) => (own && piece ? h("mark", {}, piece) : piece)),
    );
    if (!whole) text.before(h("p.quiet", {}, "The parent's own text is not known. These are its chunks, as imported."));
    text.querySelector("mark")?.scrollIntoView({ block: "center" });
  } catch (refusal) {
    fill(text, refusal.message);
  }
}

export function search(root, sitting) {
  const value = sitting.search?.text ?? sitting.sheet.reference_answer ?? sitting.sheet.text ?? "";
  const box = h("input", { name: "text", value: value.slice(0, 500), maxlength: 500, required: true, dir: "auto" });
  const find = ({ text }) => void sitting.find(text);
  open(
    root,
    "Search all chunks",
    h("label", {}, "Words, or a chunk's id", box),
    Object.assign(find, { label: "Search" }),
  );
  box.select();
}

export function guideline(root, sitting) {
  const box = textArea("Everybody who grades this dataset sees it", "text", sitting.board.guideline, 12);
  open(root, "Grading guideline", box, ({ text }) => sitting.saveGuideline(text));
}

export function help(root, bindings) {
  const rows = bindings
    .filter(({ help }) => help)
    .map(({ keys, help }) =>
      h(
        "div",
        {},
        h(
          "dt",
          {},
          keys.map((key) => h("kbd", {}, keyName(key))),
        ),
        h("dd", {}, help),
      ),
    );
  const dialog = open(root, "Keys", h("dl", {}, rows));
  dialog.classList.add("wide");
  dialog.onKey = (key) => key === "?" && dialog.close();
}
