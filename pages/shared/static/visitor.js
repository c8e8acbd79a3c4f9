// Runs on every page: remembers the person's name, and sends whatever an earlier visit left unsent.
import { Outbox } from "./outbox.js";

const YEAR = 365 * 24 * 60 * 60;

export function mount(_, { name }) {
  if (name) document.cookie = `regrade_name=${encodeURIComponent(name)}; max-age=${YEAR}; path=/; samesite=strict`;
  Outbox.sendLeftovers();
}
