// Refusals, questions and news of success. Any `.notice` with the role "alert" or "status" is one.
import { bringIntoView, isInView } from "./in-view.js";
import { announce } from "./requests.js";

const firstShown = (selector) => [...document.querySelectorAll(selector)].find((each) => each.getClientRects().length);

/** Shows and speaks the page's message. This also stands in for `autofocus`, which a cross-origin frame blocks. */
export function showMessage() {
  const alert = firstShown(".notice[role=alert]");
  const message = alert ?? firstShown(".notice[role=status]");
  const target = alert ?? firstShown("[autofocus]") ?? message;
  if (!target) return false;
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  bringIntoView(message?.contains(target) ? message : target);
  if (message) repeatIfMissed(message, target === message);
  return true;
}

/** The focus may be wanted elsewhere, and some browsers do not let a frame scroll the page around it. */
async function repeatIfMissed(message, hasFocus) {
  const seen = await isInView(message);
  if (message.isConnected && !(seen && hasFocus)) announce(message.innerText, { spokenOnly: seen });
}

/** For a refusal that came without a page. `freshPage` is offered where this one is out of date. */
export function refuse(form, words, freshPage) {
  const notice = document.getElementById("refusal").content.firstElementChild.cloneNode(true);
  notice.querySelector("span").textContent = words;
  if (freshPage) notice.querySelector("a").href = freshPage;
  else notice.querySelector("a").remove();
  for (const earlier of document.querySelectorAll(".notice[role=alert]:not(:has(input, button))")) earlier.remove();
  // A live part may be replaced at any moment.
  const live = form.closest("[data-live]");
  if (live) live.before(notice);
  else (form.closest(".card") ?? document.getElementById("main")).prepend(notice);
  showMessage();
}

/** "Saved" stops being true at the next edit or action. A notice inside a form is about that form, and stays. */
export function dropNews() {
  for (const news of document.querySelectorAll(".notice[role=status]:not(form *)")) news.remove();
  announce("");
}

/** The last sending's refusal says nothing about this one. Those that came in a page go with that page. */
export function dropRefusal() {
  document.querySelector(".notice[data-refusal]")?.remove();
}
