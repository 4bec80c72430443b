// The answer form: saves as the student types, and hands in without leaving the page until there is a receipt.
import { go, showPage } from "../common/navigation.js";
import { request } from "../common/requests.js";
import { Copies } from "./browser-copies.js";

const PAUSE = 1500;
const LONGEST_UNSAVED = 10_000;
const RETRY = 5000;
// A request that outlives its page may carry 64 KB.
const KEEPALIVE_BYTES = 60_000;

class AnswerForm extends HTMLElement {
  connectedCallback() {
    this.form = this.querySelector("form");
    this.fields = this.form.elements;
    this.boxes = new Map([...this.querySelectorAll("textarea")].map((box) => [box.name.replace("answer-", ""), box]));
    this.versions = this.querySelector("[data-versions]");
    this.copies = new Copies(this.dataset.copyKey);
    this.savedSequence = 0;
    // What the server is known to hold. A refused form may arrive with text that it does not.
    this.agreed = this.unsaved ? {} : Object.fromEntries([...this.boxes].map(([id, box]) => [id, box.defaultValue]));
    this.listeners = new AbortController();
    const on = (target, type, listener) => target.addEventListener(type, listener, { signal: this.listeners.signal });
    on(this.form, "input", () => this.edited());
    on(this.form, "submit", (event) => this.handIn(event));
    on(this.querySelector("[data-keep]"), "click", () => this.choose(false));
    on(this.querySelector("[data-take]"), "click", () => this.choose(true));
    on(window, "online", () => this.save());
    on(window, "pagehide", () => this.save());
    on(document, "visibilitychange", () => this.save());
    on(window, "signing-out", ({ detail }) => detail.push(this.save().then(() => !this.unsaved || this.copied)));
    on(window, "visit-closed", ({ detail }) => this.unsaved && !this.copied && detail.push(...Object.values(this.texts)));
    on(window, "beforeunload", (event) => this.unsaved && !this.copied && event.preventDefault());
    // On a slow connection, typing starts before this script does.
    if (this.unsaved || this.differing(this.agreed).length) this.edited();
    this.recover();
  }

  disconnectedCallback() {
    this.listeners.abort();
    this.save();
  }

  get sequence() {
    return Number(this.fields.sequence.value);
  }

  get unsaved() {
    return this.sequence > this.savedSequence;
  }

  get texts() {
    return Object.fromEntries([...this.boxes].map(([id, box]) => [id, box.value]));
  }

  edited() {
    this.fields.sequence.value = this.sequence + 1;
    const { attempt, tab, seen } = this.fields;
    const copy = { attempt: attempt.value, tab: tab.value, seen: seen.value, sequence: this.sequence, texts: this.texts };
    this.copies.keep(copy).then((kept) => (this.copied = kept));
    if (!this.versions.hidden) return this.say(this.dataset.choose, true);
    if (!this.troubled) this.querySelector("[data-state]").textContent = this.dataset.saving;
    this.deadline ??= Date.now() + LONGEST_UNSAVED;
    this.saveIn(Math.min(PAUSE, this.deadline - Date.now()));
  }

  saveIn(delay) {
    clearTimeout(this.timer);
    if (this.isConnected) this.timer = setTimeout(() => this.save(), delay);
  }

  post(url, submitter, options = {}) {
    const body = new FormData(this.form, submitter);
    return request(url, { method: "POST", body, headers: { Accept: "application/json" }, ...options });
  }

  async save() {
    clearTimeout(this.timer);
    this.deadline = null;
    if (!this.unsaved || this.sending || !this.versions.hidden) return;
    const { sequence, texts } = this;
    const size = new Blob(Object.values(texts)).size + 200 * this.fields.length;
    const response = await this.post(this.dataset.draftUrl, null, { keepalive: size < KEEPALIVE_BYTES }).catch(() => null);
    const reply = await response?.json().catch(() => null);
    if (this.sending || sequence <= this.savedSequence) return;
    if (reply?.revision) this.fields.seen.value = Math.max(reply.revision, this.fields.seen.value);
    if (reply?.texts) return this.merge(reply.texts);
    if (reply?.revision) return this.saved(sequence, texts);
    const passing = !reply || response.status >= 500 || response.status === 429;
    if (passing) this.saveIn(RETRY);
    this.say(passing || response.status === 401 ? this.whereKept(response) : reply.error, true);
  }

  whereKept(response) {
    if (!this.copied) return this.dataset.noCopy;
    return response?.status === 401 ? this.dataset.ended : this.dataset.unreachable;
  }

  saved(sequence, texts) {
    this.agreed = texts;
    this.savedSequence = sequence;
    if (this.unsaved) return;
    this.copies.drop(this.fields.tab.value);
    this.say(this.dataset.saved);
  }

  /** A screen reader hears only a change: the first save, trouble, and the end of trouble. */
  say(message, trouble = false) {
    const [shown, spoken] = [this.querySelector("[data-state]"), this.querySelector("[data-spoken]")];
    this.troubled = trouble;
    shown.textContent = message;
    shown.classList.toggle("trouble", trouble);
    if (spoken.textContent !== message) spoken.textContent = message;
  }

  differing(texts) {
    return Object.entries(texts).filter(([id, text]) => this.boxes.has(id) && this.boxes.get(id).value !== text);
  }

  fill(entries) {
    for (const [id, text] of entries) {
      this.boxes.get(id).value = text;
      this.boxes.get(id).dispatchEvent(new Event("input"));
    }
    this.edited();
  }

  /** Another tab has saved. Only an answer that changed in both needs the student's choice. */
  merge(texts) {
    const theirs = this.differing(texts).filter(([id, text]) => text !== this.agreed[id]);
    const untouched = theirs.filter(([id]) => this.boxes.get(id).value === this.agreed[id]);
    this.agreed = texts;
    this.fill(untouched);
    if (!this.offer(Object.fromEntries(theirs))) this.save();
  }

  /** Shows another version beside this one, if it has anything of its own. Saving waits for the choice. */
  offer(texts) {
    const entries = this.differing(texts).filter(([, text]) => text.trim());
    for (const [id, text] of entries) {
      const place = this.querySelector(`[data-other="${id}"]`);
      place.hidden = false;
      place.querySelector(".answer").textContent = text;
    }
    if (!entries.length) return false;
    this.versions.hidden = false;
    this.versions.scrollIntoView({ block: "nearest" });
    this.say(this.dataset.choose, true);
    return true;
  }

  choose(takeOther) {
    const places = [...this.querySelectorAll("[data-other]:not([hidden])")];
    for (const shown of [this.versions, ...places]) shown.hidden = true;
    this.troubled = false;
    this.fill(takeOther ? places.map((place) => [place.dataset.other, place.querySelector(".answer").textContent]) : []);
    if (this.offered) this.copies.drop(this.offered.tab);
    this.boxes.get(places[0].dataset.other).focus();
    this.save();
  }

  /** Brings back what an earlier page could not save. It replaces the draft only where it follows on from it. */
  async recover() {
    const { savedTab, savedSequence } = this.dataset;
    for (const copy of (await this.copies.all()) ?? []) {
      const entries = this.differing(copy.texts);
      const behind = copy.tab === savedTab && copy.sequence <= Number(savedSequence);
      const followsOn = (copy.tab === savedTab || copy.seen === this.fields.seen.value) && !this.unsaved;
      if (copy.attempt === this.fields.attempt.value && entries.length && !behind) {
        if (!this.versions.hidden) return;
        if (!followsOn && this.offer(copy.texts)) return (this.offered = copy);
        if (followsOn) this.fill(entries);
        if (followsOn) this.say(this.dataset.recovered);
      }
      this.copies.drop(copy.tab);
    }
  }

  async handIn(event) {
    event.preventDefault();
    if (this.sending) return;
    if (!this.versions.hidden) return this.versions.focus();
    this.hold(true);
    const response = await this.post(this.form.getAttribute("action"), event.submitter).catch(() => null);
    const body = await response?.text().catch(() => null);
    const reply = body && response.headers.get("Content-Type") === "application/json" ? JSON.parse(body) : null;
    if (reply?.next) {
      this.savedSequence = this.sequence;
      await this.copies.drop(this.fields.tab.value);
      await go(reply.next);
      return this.say(this.dataset.handedIn);
    }
    if (body && !reply && [409, 422].includes(response.status)) return showPage(new DOMParser().parseFromString(body, "text/html"));
    this.hold(false);
    const reason = response?.status === 401 && this.unsaved ? this.whereKept(response) : reply?.error;
    this.say(reply && response.status < 500 ? `${this.dataset.notSent} ${reason}` : this.dataset.unconfirmed, true);
    this.saveIn(RETRY);
  }

  /** Words typed while the form is on its way would be in neither the attempt nor the draft. */
  hold(sending) {
    this.sending = sending;
    for (const box of this.boxes.values()) box.readOnly = sending;
    if (sending) this.say(this.dataset.sending);
  }
}

customElements.define("answer-form", AnswerForm);
