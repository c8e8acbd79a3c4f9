// Building elements. Text only ever becomes text nodes, so nothing that a user wrote is read as markup.
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child || child === 0) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

// A button that the desk's click handler routes to the action of that name.
export function button(action, label, key, attributes = {}) {
  return h("button", { type: "button", "data-action": action, ...attributes }, key && h("kbd", {}, key), label);
}

export const number = (value) => value.toLocaleString("en");

// A value that survives a reload, where the browser allows it.
export function kept(storage, key) {
  return {
    get() {
      try {
        return JSON.parse(window[storage].getItem(key));
      } catch {
        return null;
      }
    },
    set(value) {
      try {
        window[storage].setItem(key, JSON.stringify(value));
      } catch {
        // Only convenience is lost.
      }
    },
  };
}

// Puts parameters in the address bar. Streamlit would add an entry to the history for them, and so trap the Back button.
export function setAddress(parameters) {
  const url = new URL(location);
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  try {
    if (url.href !== location.href) history.replaceState(history.state, "", url);
  } catch {
    // Browsers limit how often; the next call tries again.
  }
}
