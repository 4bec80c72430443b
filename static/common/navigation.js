// Where the browser keeps no cookie, the visit's secret stays in memory and pages are fetched with it.
import { announce, request, useSecret, withoutCookies } from "./requests.js";

let shown = null;

export const currentUrl = () => shown ?? location.href;

/** Opens one of the visit's pages. Scripts use this, never `location`. */
export function go(url = currentUrl()) {
  if (withoutCookies()) return load(url);
  if (url === location.href) location.reload();
  else location.assign(url);
}

async function load(url, options) {
  try {
    const response = await request(url, options);
    const file = response.headers.get("Content-Disposition")?.match(/filename="?([^";]+)/);
    if (file) return save(await response.blob(), file[1]);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (response.redirected || !options) shown = response.url;
    document.title = page.title;
    document.body.replaceWith(page.body);
    window.scrollTo(0, 0);
    const target = document.getElementById(new URL(url, currentUrl()).hash.slice(1));
    target?.scrollIntoView();
    if (document.activeElement === document.body) {
      (document.querySelector("[autofocus]") ?? document.getElementById("main")).focus({ preventScroll: true });
    }
    // The way back to the LMS after deep linking.
    document.querySelector("form[data-autosubmit]")?.submit();
  } catch (error) {
    announce(error.message);
  }
}

function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}

const isOurs = (url) => url.origin === location.origin && url.pathname.startsWith("/v/");

function followLink(event) {
  const href = event.target.closest("a[href]")?.getAttribute("href");
  if (!href || href.startsWith("#") || event.defaultPrevented) return;
  const url = new URL(href, currentUrl());
  if (!isOurs(url)) return;
  event.preventDefault();
  load(url);
}

function submitForm(event) {
  const { target: form, submitter } = event;
  const attribute = (name) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const url = new URL(attribute("action") ?? "", currentUrl());
  if (event.defaultPrevented || !isOurs(url) || attribute("method") === "dialog") return;
  event.preventDefault();
  const body = new FormData(form, submitter);
  if (attribute("method")?.toLowerCase() === "post") return load(url, { method: "POST", body });
  url.search = new URLSearchParams(body);
  load(url);
}

customElements.define(
  "cookieless-visit",
  class extends HTMLElement {
    connectedCallback() {
      useSecret(this.dataset.secret);
      window.addEventListener("click", followLink);
      window.addEventListener("submit", submitForm);
      load(this.dataset.firstPage);
    }
  },
);
