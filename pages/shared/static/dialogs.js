// The desk's dialogs. Each is bound to the sheet and chunk that were on screen when it opened.
import { h } from "./dom.js";
import { keyName } from "./keys.js";

const MOST_CHARACTERS = 20_000;

function open(root, title, content, onSave) {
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
    dialog.close();
    dialog.remove();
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
  dialog.addEventListener("keydown", (event) => event.key === "?" && dialog.close());
}
