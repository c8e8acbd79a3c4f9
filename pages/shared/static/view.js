// The frame of a desk. A part is rebuilt only when what it shows has changed, so a keystroke touches little.
import { saveState } from "./board-view.js";
import { button, fill, h, number } from "./dom.js";

export class View {
  constructor(grades) {
    this.look = { grades, reveal: false, raw: false };
    this.parts = {};
    this.current = null; // the element of the chunk that a key would grade
  }

  add(name, tag = "div", attributes = {}) {
    return (this.parts[name] = h(`${tag}.${name}`, attributes));
  }

  toolbar() {
    return this.add("tools", "div", { role: "toolbar", "aria-label": "Actions" });
  }

  cardList() {
    return this.add("cards", "div", { tabindex: 0, role: "region", "aria-label": "Chunks" });
  }

  layOut(main, sections) {
    const keysOff = h("span.keys-off", {}, "Keys are off while you type in a box. Click here to go on.");
    const side = [this.add("saved", "p"), this.add("trouble", "p", { role: "alert" })];
    this.root = h(
      "div.desk",
      { tabindex: -1 },
      h("div.main", {}, main, h("footer", {}, this.add("said", "span", { role: "status" }), keysOff)),
      h(
        "aside",
        {},
        side,
        sections.map((name) => this.add(name, "section")),
      ),
    );
  }

  part(name, shows, build) {
    const element = this.parts[name];
    const state = JSON.stringify(shows);
    if (element.state === state) return false;
    element.state = state;
    fill(element, build());
    return true;
  }

  drawFrame(sitting, sheet) {
    this.root.dataset.phase = sitting.phase;
    this.root.dataset.query = sheet?.id ?? "";
    const saved = saveState(sitting.outbox);
    this.parts.saved.dataset.state = saved.state;
    this.part("saved", saved, () => saved.text);
    this.part("said", sitting.said, () => sitting.said);
    this.part("trouble", sitting.trouble, () => sitting.trouble);
  }

  stepper(noun, sheet, [place, total]) {
    const arrow = (action, sign, title) => button(action, sign, null, { "aria-label": title, title });
    return [
      arrow("previous", "←", `Previous ${noun.toLowerCase()}`),
      h("span.place", {}, `${noun} ${number(place)} of ${number(total)}`),
      arrow("next", "→", `Next ${noun.toLowerCase()}`),
      h("span.id", {}, sheet.id),
    ];
  }

  // Whether enough of the chunk that a key would grade is in view to have been read.
  currentInView() {
    if (!this.current) return true;
    const [card, list] = [this.current, this.parts.cards].map((element) => element.getBoundingClientRect());
    return card.bottom > list.top + 30 && card.top < list.bottom - 30;
  }

  notice(phase, whenEmpty) {
    if (phase === "empty") return h("div.notice", {}, whenEmpty);
    if (phase !== "finished") return h("div.notice", {}, "Loading…");
    return h(
      "div.notice",
      {},
      h("h2", {}, "You have reached the end of this list."),
      h("p", {}, "See what changed on the Metrics page, or take the result away on the Export page."),
      h("div", {}, button("previous", "Back", "←"), button("undo", "Undo", "Z"), button("restart", "Go to the first")),
    );
  }
}
