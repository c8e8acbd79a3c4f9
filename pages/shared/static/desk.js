// What the Grade and Review pages share: a sitting joined to its view, the keyboard and the mouse.
// A subclass gives `path`, `keys`, and `actions()`.
import * as dialogs from "./dialogs.js";
import { setAddress } from "./dom.js";
import { bindingOf, isTextBox } from "./keys.js";

const POLL_MS = 2000;
const ADVANCING = /^(none|accept|overturn|held|missing|wrong)$/;

export async function styleSheet(name) {
  return new CSSStyleSheet().replace(await (await fetch(new URL(name, import.meta.url))).text());
}

// Streamlit mounts a component again whenever its data changes or its connection comes back. A desk outlives that.
export function mounter(Kind, styles) {
  let desk = null;
  return (parent, data) => {
    if (desk?.sitting.token !== data.token) {
      desk?.close();
      desk = new Kind(data);
    }
    parent.adoptedStyleSheets = styles;
    desk.attach(parent, data);
  };
}

export class Desk {
  constructor(Sitting, view, token) {
    this.view = view;
    this.sitting = new Sitting(token, () => this.draw());
    this.listening = new AbortController();
    const options = { capture: true, signal: this.listening.signal };
    addEventListener("keydown", (event) => this.keyDown(event), options);
    for (const type of ["popstate", "regrade:page"]) {
      addEventListener(type, () => (this.left ||= !location.pathname.endsWith(this.path)), options);
    }
    addEventListener("resize", () => this.fit(), options);
    for (const type of ["focusin", "focusout"]) addEventListener(type, () => this.showWhetherKeysWork(), options);
    this.view.root.addEventListener("click", (event) => this.click(event));
    this.timer = setInterval(() => this.poll(), POLL_MS);
  }

  attach(parent, data) {
    const { filter } = data;
    const { root } = this.view;
    const { sitting } = this;
    const link = new URLSearchParams(location.search).get("query");
    const returning = root.parentNode !== parent;
    const sameFilter = JSON.stringify(filter) === JSON.stringify(sitting.filter);
    this.data = data;
    setAddress(data.address);
    sitting.outbox.listener = sitting;
    if (returning) parent.append(root);
    // Back from another page, anything may have changed. Back from a lost connection, the work just goes on.
    for (const dialog of returning ? root.querySelectorAll("dialog") : []) {
      dialog.removeAttribute("open");
      if (this.left) dialog.remove();
      else dialog.showModal();
    }
    if (!sameFilter || this.left || (returning && link !== sitting.sheet?.id)) {
      sitting.open(filter, link);
      root.focus({ preventScroll: true }); // out of the filter's box, so that keys grade
    }
    this.left = false;
    this.fit();
    this.view.current = null;
    this.draw();
  }

  close() {
    this.listening.abort();
    clearInterval(this.timer);
    this.sitting.pile.closed = true;
    if (this.sitting.outbox.listener === this.sitting) this.sitting.outbox.listener = null;
    this.view.root.remove();
  }

  poll() {
    if (!this.view.root.isConnected || document.hidden) return;
    this.fit();
    this.sitting.outbox.send();
  }

  fit() {
    const { root } = this.view;
    const scrolled = root.getRootNode().host?.closest("section")?.scrollTop ?? 0;
    root.style.height = `${Math.max(innerHeight - root.getBoundingClientRect().top - scrolled - 10, 380)}px`;
  }

  draw() {
    const { root } = this.view;
    if (!root.isConnected) return;
    const id = this.sitting.sheet?.id;
    if (id != null && id !== root.dataset.query) this.view.look.reveal = false; // a fresh query is read unbiased
    this.view.draw(this.sitting);
    if (id != null && location.pathname.endsWith(this.path)) setAddress({ query: id });
  }

  showWhetherKeysWork() {
    this.view.root.classList.toggle("typing", isTextBox(document.activeElement));
  }

  keyDown(event) {
    const { root } = this.view;
    const [target] = event.composedPath();
    if (!root.isConnected) return;
    const dialog = root.querySelector("dialog[open]");
    if (dialog) {
      if (!event.repeat) dialog.onKey?.(event.key.toLowerCase());
      // Outside our shadow root a text box is not seen as one, and Streamlit would take R for "rerun".
      if (event.key.length === 1) event.stopPropagation();
      return;
    }
    const binding = !isTextBox(target) && bindingOf(event, this.keys);
    if (!binding || ([" ", "Enter"].includes(event.key) && target.matches?.("button, a"))) return;
    if (binding.action === "closeSearch" && !this.sitting.search) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat && !binding.repeats) return;
    if (/^(grade|unsure)/.test(binding.action) && !this.view.currentInView()) {
      this.view.current = null;
      this.sitting.say("That key did nothing: the chunk it would grade was out of view. Here it is.");
    } else {
      this.act(binding.action);
    }
  }

  click(event) {
    const action = event.target.closest("[data-action]")?.dataset.action;
    const card = event.target.closest(".card");
    // The second half of a double click would land on the chunk or answer that has just moved under the pointer.
    if (event.detail > 1 && (card || ADVANCING.test(action))) return;
    if (card && this.sitting.phase === "grading") {
      this.sitting.point(Number(card.dataset.place));
      this.view.current = card; // it is in view already, and must not jump from under a selection
    }
    if (action && event.detail) this.view.root.focus({ preventScroll: true });
    if (action) this.act(action);
    else this.draw();
  }

  act(name) {
    const { sitting, view } = this;
    const scroll = (pages) => view.parts.cards.scrollBy(0, pages * 0.8 * view.parts.cards.clientHeight);
    const anywhere = {
      undo: () => sitting.phase !== "loading" && sitting.undo(),
      previous: () => sitting.sheet && sitting.phase !== "loading" && sitting.previousQuery(),
      restart: () => sitting.open(sitting.filter, null, null, sitting.pile.order?.[0] ?? 0),
      help: () => dialogs.help(view.root, this.keys),
      guideline: () => dialogs.guideline(view.root, sitting),
    };
    const onSheet = {
      grade0: () => sitting.grade("0"),
      grade1: () => sitting.grade("1"),
      grade2: () => sitting.grade("2"),
      down: () => sitting.point(sitting.cursor + 1),
      up: () => sitting.point(sitting.cursor - 1),
      next: () => sitting.nextQuery(false),
      scrollDown: () => scroll(1),
      scrollUp: () => scroll(-1),
      raw: () => (view.look.raw = !view.look.raw),
      ...this.actions(),
    };
    if (anywhere[name]) anywhere[name]();
    else if (sitting.phase === "grading") onSheet[name]?.();
    else if (sitting.phase !== "finished") sitting.said = "That key did nothing: there is nothing on screen to judge.";
    this.draw();
  }
}
