// Work that is not saved: edits to any form that posts, and any element that has `data-changed`.
// `data-unguarded` leaves out a form or a field that has nothing to lose, or that saves itself.

// Edits whose form is not on this page.
const held = new Set();

const isTick = (field) => field.type === "checkbox" || field.type === "radio";
const valueOf = (field) => (isTick(field) ? field.checked : field.type === "file" ? field.files : field.value);
const nameOf = (field) => (isTick(field) ? `${field.name}=${field.value}` : field.name);
// Forms that share an address are told apart by their ids.
const addressOf = (form) => `${form.getAttribute("action")?.split("?")[0]}#${form.getAttribute("id") ?? ""}`;
const postingForms = () => [...document.querySelectorAll("form[method=post]")];
const formsFor = (address) => postingForms().filter((form) => addressOf(form) === address);

export const isGuarded = (field) =>
  field.matches("input[name], select[name], textarea[name]") &&
  Boolean(field.form?.matches("[method=post]")) &&
  !field.closest("[data-unguarded]");

export function wasEdited(field) {
  if (field.options) return field.selectedIndex !== Math.max([...field.options].findIndex((each) => each.defaultSelected), 0);
  return isTick(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

const fieldsOf = (form) => [...form.elements].filter((field) => isGuarded(field) && field.name !== "form_key");
const hiddenIn = (form) => fieldsOf(form).filter((field) => field.type === "hidden");
const stateOf = (hidden) => JSON.stringify(hidden.map((field) => [field.name, field.value]));
const isAsItWas = (form, { hidden }) => stateOf(hiddenIn(form)) === stateOf(hidden);

/** A form that came back unsaved has what was typed as its defaults, so all of it counts. */
const editsIn = (form) =>
  fieldsOf(form).filter((field) => field.type !== "hidden" && ("changed" in form.dataset || wasEdited(field)));

export const isUnsaved = (form) => "changed" in form.dataset || editsIn(form).length > 0;
export const hasUnsaved = () => Boolean(document.querySelector("[data-changed]")) || postingForms().some(isUnsaved);
export const holdsEdits = () => held.size > 0;
export const dropEdits = () => held.clear();

/** Call before the page is replaced. `saved` and `refused` name the form that was sent, if one was. */
export function holdEdits(page, { saved, refused }) {
  for (const form of postingForms()) {
    const edits = editsIn(form);
    if (form === saved || !edits.length) continue;
    const address = addressOf(form);
    const wasAlone = formsFor(address).length === 1;
    held.add({ page, address, wasAlone, edits, hidden: hiddenIn(form), wasRefused: form === refused });
  }
}

/** Puts edits back in their forms, and points out any whose form is elsewhere. */
export function restoreEdits() {
  const main = document.getElementById("main");
  for (const work of held) {
    const forms = formsFor(work.address);
    // Forms that share an address, such as a student's appeals, differ in their hidden fields.
    const form = work.wasAlone && forms.length === 1 ? forms[0] : forms.find((each) => isAsItWas(each, work));
    const texts = work.edits.filter((field) => field.type === "textarea").map((field) => field.value.trim());
    const isHandedBack = work.wasRefused && texts.every((text) => main.textContent.includes(text));
    if (form || isHandedBack) held.delete(work);
    if (form) refill(form, work);
    else if (!isHandedBack) main.prepend(reminder(work, texts));
  }
}

function refill(form, { edits, hidden, wasRefused }) {
  if (wasRefused) form.dataset.changed = "";
  // The server has drawn it again around what has changed, and knows best which edits still apply.
  if (wasRefused && !isAsItWas(form, { hidden })) return;
  const fresh = new Map();
  for (const field of fieldsOf(form)) fresh.set(nameOf(field), !fresh.has(nameOf(field)) && field);
  const twinOf = (field) => fresh.get(nameOf(field));
  // Hidden fields say what the edits were made against. Only words that replace nothing new can do without them.
  const standAlone = edits.every((field) => field.type === "textarea" && twinOf(field)?.defaultValue === field.defaultValue);
  for (const field of standAlone ? edits : [...hidden, ...edits]) {
    const twin = twinOf(field);
    if (!twin || valueOf(twin) === valueOf(field)) continue;
    twin[isTick(field) ? "checked" : field.type === "file" ? "files" : "value"] = valueOf(field);
    if (field.type === "hidden") continue;
    twin.closest("details")?.setAttribute("open", "");
    tellScripts(twin);
  }
}

function reminder(work, texts) {
  const notice = document.getElementById("held-edits").content.firstElementChild.cloneNode(true);
  notice.querySelector(".words").textContent = texts.join("\n").trim();
  notice.querySelector("a").href = work.page;
  notice.querySelector("button").addEventListener("click", () => {
    held.delete(work);
    notice.remove();
  });
  return notice;
}

function tellScripts(field) {
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

/** On a slow connection, typing starts before the scripts do. */
export function catchUp() {
  for (const form of postingForms()) fieldsOf(form).filter(wasEdited).forEach(tellScripts);
}

export function markUnsaved(path) {
  for (const form of postingForms()) {
    if (addressOf(form).startsWith(`${path}#`) && fieldsOf(form).length) form.dataset.changed = "";
  }
}
