// The Grade page: joins a session to its view, the keyboard and the mouse.
import { DeskView } from "./desk-view.js";
import * as dialogs from "./dialogs.js";
import { bindingOf, isTextBox } from "./keys.js";
import { Session } from "./session.js";

const POLL_MS = 2000;
const styles = new CSSStyleSheet();
await styles.replace(await (await fetch(new URL("desk.css", import.meta.url))).text());

// Streamlit mounts a component again whenever its data changes or its connection comes back. The desk outlives that.
let desk = null;

export function mount(parent, data) {
  if (desk?.session.token !== data.token) {
    desk?.close();
    desk = new Desk(data);
  }
  desk.attach(parent, data);
}

class Desk {
  constructor({ token, grades }) {
    this.view = new DeskView(grades);
    this.session = new Session(token, () => this.draw());
    this.listening = new AbortController();
    const options = { capture: true, signal: this.listening.signal };
    addEventListener("keydown", (event) => this.keyDown(event), options);
    addEventListener("resize", () => this.fit(), options);
    for (const type of ["focusin", "focusout"]) addEventListener(type, () => this.showWhetherKeysWork(), options);
    this.view.root.addEventListener("click", (event) => this.click(event));
    this.timer = setInterval(() => this.poll(), POLL_MS);
  }

  attach(parent, { filter, types }) {
    const { root } = this.view;
    const { session } = this;
    const link = new URLSearchParams(location.search).get("query");
    const returning = root.parentNode !== parent;
    const sameFilter = JSON.stringify(filter) === JSON.stringify(session.filter);
    this.types = types;
    if (returning) {
      parent.adoptedStyleSheets = [styles];
      parent.append(root);
    }
    // Back from another page, things may have changed there. Back from a lost connection, the link is where we are.
    if (!sameFilter || (returning && link !== session.sheet?.id)) {
      session.open(filter, link);
      root.focus({ preventScroll: true }); // out of the filter's box, so that keys grade
    }
    this.fit();
    this.view.current = null;
    this.draw();
  }

  close() {
    this.listening.abort();
    clearInterval(this.timer);
    this.session.pile.closed = true;
    this.session.outbox.listener = null;
    this.view.root.remove();
  }

  poll() {
    if (!this.view.root.isConnected || document.hidden) return;
    this.fit();
    this.session.outbox.send();
  }

  fit() {
    const { root } = this.view;
    const scrolled = root.getRootNode().host?.closest("section")?.scrollTop ?? 0;
    root.style.height = `${Math.max(innerHeight - root.getBoundingClientRect().top - scrolled - 10, 380)}px`;
  }

  draw() {
    const { root } = this.view;
    if (!root.isConnected) return;
    const id = this.session.sheet?.id;
    if (id != null && id !== root.dataset.query) this.view.look.reveal = false; // a fresh query is read unbiased
    this.view.draw(this.session);
    const url = new URL(location);
    if (id == null || url.searchParams.get("query") === id || !url.pathname.endsWith("/grade")) return;
    url.searchParams.set("query", id);
    try {
      history.replaceState(history.state, "", url);
    } catch {
      // Browsers limit how often; the next drawing tries again.
    }
  }

  showWhetherKeysWork() {
    this.view.root.classList.toggle("typing", isTextBox(document.activeElement));
  }

  keyDown(event) {
    const { root } = this.view;
    const [target] = event.composedPath();
    if (!root.isConnected) return;
    if (root.querySelector("dialog[open]")) {
      // Outside our shadow root a text box is not seen as one, and Streamlit would take R for "rerun".
      if (event.key.length === 1 && event.key !== "?") event.stopPropagation();
      return;
    }
    const binding = !isTextBox(target) && bindingOf(event);
    if (!binding || (event.key === " " && target.matches?.("button, a"))) return;
    if (binding.action === "closeSearch" && !this.session.search) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat && !binding.repeats) return;
    if (/^(grade|unsure)/.test(binding.action) && !this.view.currentInView()) {
      this.view.current = null;
      this.session.say("That key did nothing: the chunk it would grade was out of view. Here it is.");
    } else {
      this.act(binding.action);
    }
  }

  click(event) {
    const action = event.target.closest("[data-action]")?.dataset.action;
    const card = event.target.closest(".card");
    // The second half of a double click would land on the chunk that has just moved under the pointer.
    if (event.detail > 1 && (card || action === "none")) return;
    if (card && this.session.phase === "grading") {
      this.session.point(Number(card.dataset.place));
      this.view.current = card; // it is in view already, and must not jump from under a selection
    }
    if (action && event.detail) this.view.root.focus({ preventScroll: true });
    if (action) this.act(action);
    else this.draw();
  }

  act(name) {
    const { session, view } = this;
    const scroll = (pages) => view.parts.cards.scrollBy(0, pages * 0.8 * view.parts.cards.clientHeight);
    const anywhere = {
      grade0: () => session.grade("0"),
      grade1: () => session.grade("1"),
      grade2: () => session.grade("2"),
      unsure: () => session.grade("unsure"),
      undo: () => session.phase !== "loading" && session.undo(),
      previous: () => session.sheet && session.phase !== "loading" && session.previousQuery(),
      restart: () => session.open(session.filter, null, null, 0),
      help: () => dialogs.help(view.root),
      guideline: () => dialogs.guideline(view.root, session),
    };
    const onSheet = {
      skip: () => session.skip(),
      none: () => session.noneAnswers(),
      down: () => session.point(session.cursor + 1),
      up: () => session.point(session.cursor - 1),
      next: () => session.nextQuery(false),
      scrollDown: () => scroll(1),
      scrollUp: () => scroll(-1),
      reveal: () => (view.look.reveal = !view.look.reveal),
      raw: () => (view.look.raw = !view.look.raw),
      unanswerable: () => session.mark("unanswerable"),
      bad: () => session.mark("bad_question"),
      confirm: () => session.mark(session.sheet.mark, true),
      clear: () => session.mark("ok"),
      note: () => dialogs.note(view.root, session),
      edit: () => dialogs.edit(view.root, session, this.types),
      search: () => dialogs.search(view.root, session),
      closeSearch: () => session.show(session.sheet),
    };
    (anywhere[name] ?? (session.phase === "grading" ? onSheet[name] : null))?.();
    this.draw();
  }
}
