// Runs on every page: remembers the person's name, sends whatever an earlier visit left unsent, and tells a
// desk that it has been left.
import { setAddress } from "./dom.js";
import { Outbox } from "./outbox.js";

const YEAR = 365 * 24 * 60 * 60;

export function mount(_, { name, address }) {
  setAddress(address);
  if (name) document.cookie = `regrade_name=${encodeURIComponent(name)}; max-age=${YEAR}; path=/; samesite=strict`;
  Outbox.sendLeftovers();
  dispatchEvent(new Event("regrade:page"));
}
