// Sends every form without leaving its page, so that a refusal or a lost connection costs nothing that was typed.
import { dropNews, dropRefusal, refuse, showMessage } from "./messages.js";
import { currentUrl, isOurs, leave, pageIn, setAddress, showPage, showTop } from "./navigation.js";
import { announce, request, withoutCookies } from "./requests.js";
import { catchUp, isGuarded, markUnsaved } from "./unsaved.js";

const BUSY_AFTER_MS = 400;
const OUT_OF_DATE = [404, 409];

let sending = false;

window.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const attribute = (name) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const url = new URL(attribute("action") ?? "", currentUrl());
  const method = attribute("method")?.toLowerCase() ?? "get";
  if (event.defaultPrevented || !isOurs(url) || method === "dialog") return;
  const fields = new FormData(form, submitter);
  if (method === "get") return leave(event, Object.assign(url, { search: new URLSearchParams(fields) }));
  event.preventDefault();
  if (!sending) post(form, url, attribute("enctype") === "multipart/form-data" ? fields : new URLSearchParams(fields));
});

async function post(form, url, body) {
  dropNews();
  dropRefusal();
  const { response, page } = await whileBusy(async () => {
    const response = await request(url, { method: "POST", body });
    return { response, page: await pageIn(response) };
  }).catch(() => ({}));
  if (!page?.getElementById("main")) return refuse(form, document.body.dataset.noReply);
  if (response.redirected) return showPage(page, { url: response.url, saved: form });
  const problem = page.querySelector("[data-problem]");
  if (problem) return refuse(form, problem.textContent, OUT_OF_DATE.includes(response.status) && currentUrl());
  // A script that keeps more than fields, such as the scheme editor, can put the new form in place itself.
  if (!form.dispatchEvent(new CustomEvent("redraw", { detail: page, bubbles: true, cancelable: true }))) return;
  showPage(page, { refused: form });
}

/** Words typed while a form is on its way would be in neither it nor the next page. */
async function whileBusy(work) {
  const [body, focused] = [document.body, document.activeElement];
  const slow = setTimeout(() => announce(body.dataset.working, { lasting: true }), BUSY_AFTER_MS);
  const parts = body.querySelectorAll("header, main");
  sending = true;
  for (const part of parts) part.inert = true;
  try {
    return await work();
  } finally {
    clearTimeout(slow);
    announce("");
    sending = false;
    for (const part of parts) part.inert = false;
    focused.focus({ preventScroll: true });
  }
}

window.addEventListener("input", ({ target, isTrusted }) => isTrusted && isGuarded(target) && dropNews());

// By now every custom element has started, and is listening.
document.addEventListener("DOMContentLoaded", () => {
  catchUp();
  // A form that was sent before the scripts started may have come back unsaved.
  if (document.body.dataset.posted) markUnsaved(document.body.dataset.posted);
  if (withoutCookies()) return;
  setAddress(location.href);
  const isTyping = document.activeElement.matches("input, select, textarea");
  if (!isTyping && !showMessage() && document.referrer.startsWith(`${location.origin}/v/`)) showTop();
});
