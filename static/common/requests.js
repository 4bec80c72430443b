// Talking to the server as this visit, with or without cookies.
import { sightOf } from "./in-view.js";

let secret = null;

export const withoutCookies = () => secret !== null;
export const useSecret = (value) => (secret = value);

/** `status` is 0 when the server could not be reached. `message` is fit to show. */
export class RequestError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function request(url, { headers, ...options } = {}) {
  const proof = secret ? { Authorization: `Bearer ${secret}` } : { "X-Form-Token": document.body.dataset.formToken };
  try {
    const response = await fetch(url, { ...options, headers: { ...proof, ...headers } });
    const isClosed = response.headers.get("X-Visit") === "closed";
    const emptied = isClosed && !window.dispatchEvent(new Event("visit-refused", { cancelable: true }));
    // The caller's page is gone, and it must not draw any of it again.
    return emptied ? new Promise(() => {}) : response;
  } catch {
    throw new RequestError(document.body.dataset.offline, 0);
  }
}

/** GETs, or POSTs `body` (FormData, or anything else as JSON), and resolves to the JSON reply. */
export async function send(url, body, options = {}) {
  const headers = { Accept: "application/json" };
  if (body !== undefined && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await request(url, { method: body === undefined ? "GET" : "POST", headers, body, ...options });
  const reply = await response.json().catch(() => null);
  if (!response.ok || reply === null) {
    throw new RequestError(reply?.error ?? document.body.dataset.offline, response.status);
  }
  return reply;
}

let fading;

/** Says something briefly, on screen and to screen readers. Saying nothing takes it away. */
export function announce(message, { spokenOnly = false, lasting = false } = {}) {
  const announcer = document.getElementById("announcer");
  announcer.className = spokenOnly ? "unseen" : "toast";
  announcer.textContent = message;
  clearTimeout(fading);
  if (!message) return;
  if (!lasting) fading = setTimeout(() => (announcer.textContent = ""), 4000 + 60 * message.length);
  // The foot of the frame may be below the foot of the window.
  sightOf(document.documentElement).then(({ isIntersecting, intersectionRect: seen }) => {
    announcer.style.marginBlockEnd = `${isIntersecting ? Math.max(window.innerHeight - seen.bottom, 0) : 0}px`;
  });
}
