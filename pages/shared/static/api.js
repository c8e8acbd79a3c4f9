// Calls to the server's desk routes.
const PATIENCE_MS = 90_000;

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function call(token, route, body) {
  let response, reply;
  try {
    response = await fetch(new URL(`../${route}`, import.meta.url), {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-Regrade-Pass": token },
      // The server refuses half an emoji, and would then never take the operations queued behind it.
      body: JSON.stringify(body, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    reply = await response.json();
  } catch {
    throw new Refusal(response ? "The server failed." : "The server cannot be reached.", response?.status);
  }
  if (!response.ok) throw new Refusal(reply.error, response.status);
  return reply;
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
