// Moving between pages. Where the browser keeps no cookie, the visit's secret stays in memory and pages are
// fetched with it. They are also fetched while edits are held, which a new document would lose.
import { showMessage } from "./messages.js";
import { announce, request, useSecret, withoutCookies } from "./requests.js";
import { hasUnsaved, holdEdits, holdsEdits, restoreEdits } from "./unsaved.js";

let shown = null;
let mayUnload = false;

export const currentUrl = () => shown ?? location.href;
export const isOurs = (url) => url.origin === location.origin && url.pathname.startsWith("/v/");
export const pageIn = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

const fetchesPages = () => withoutCookies() || holdsEdits();

/** Opens one of the visit's pages. Scripts use this, never `location`. */
export function go(url = currentUrl()) {
  if (fetchesPages()) return load(url);
  if (url === location.href) location.reload();
  else location.assign(url);
}

async function load(url, { keepEdits = true } = {}) {
  try {
    const response = await request(url);
    const file = response.headers.get("Content-Disposition")?.match(/filename="?([^";]+)/);
    if (file) return save(await response.blob(), file[1]);
    showPage(await pageIn(response), { url: response.url, keepEdits });
    document.getElementById(new URL(url, currentUrl()).hash.slice(1))?.scrollIntoView();
  } catch (error) {
    announce(error.message);
  }
}

/** Puts a fetched page in place of this one. `saved` or `refused` is the form that it answers. */
export function showPage(page, { url, keepEdits = true, ...sent } = {}) {
  if (!page.getElementById("main")) throw new Error(document.body.dataset.offline);
  if (keepEdits) holdEdits(currentUrl(), sent);
  if (url) setAddress(url);
  document.title = page.title;
  document.body.replaceWith(page.body);
  restoreEdits();
  window.scrollTo(0, 0);
  if (!showMessage()) {
    showTop();
    if (document.activeElement === document.body) document.getElementById("main").focus({ preventScroll: true });
  }
  // The way back to the LMS after deep linking.
  document.querySelector("form[data-autosubmit]")?.submit();
}

/** The LMS's page may still be scrolled to where the last page's button was. */
export function showTop() {
  document.querySelector("header, h1")?.scrollIntoView({ block: "nearest" });
}

/** `done` asks for news of what was just done, which a reload must not repeat. */
export function setAddress(address) {
  const url = new URL(address);
  if (url.searchParams.has("done")) url.searchParams.delete("done");
  if (withoutCookies()) shown = url.href;
  else if (url.href !== location.href) history.replaceState(null, "", url);
}

function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Follows a link or a search, once the person has agreed to lose whatever is unsaved here. */
export function leave(event, url, { ask = true } = {}) {
  if (ask && hasUnsaved() && !confirm(document.body.dataset.unsaved)) return event.preventDefault();
  if (!fetchesPages()) return void (mayUnload = true);
  event.preventDefault();
  load(url, { keepEdits: false });
}

window.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([href^='#'])");
  if (!link || event.defaultPrevented) return;
  const url = new URL(link.getAttribute("href"), currentUrl());
  const opensTab = link.target || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!isOurs(url) || (opensTab && !withoutCookies())) return;
  leave(event, url, { ask: !link.matches("[data-download], [data-keeps-changes]") });
});

window.addEventListener("beforeunload", (event) => {
  if (!mayUnload && (hasUnsaved() || holdsEdits())) event.preventDefault();
  // A download starts as if the page were being left.
  mayUnload = false;
});

customElements.define(
  "cookieless-visit",
  class extends HTMLElement {
    connectedCallback() {
      useSecret(this.dataset.secret);
      load(this.dataset.firstPage);
    }
  },
);
