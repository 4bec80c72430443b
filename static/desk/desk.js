// The marking desk. The next card is always on hand, so a step shows at once and is saved behind it.
import { Card, Comments } from "./card.js";
import { listenForKeys } from "./shortcuts.js";
import { Outbox } from "./outbox.js";
import { go } from "../common/navigation.js";
import { announce, send } from "../common/requests.js";

// While the scorer learns from a mark, the waiting card is fetched again after each of these pauses.
const LEARNING_PAUSES_MS = [400, 800, 1600, 3200, 6400];
const READING_PAUSE_MS = 5000;

class MarkingDesk extends HTMLElement {
  current = null;
  waiting = [];
  // Cards that Undo interrupted after a comment was begun. Unlike waiting ones, they are never fetched afresh.
  begun = [];
  sending = new Set();
  done = [];
  comments = new Comments();
  outbox = new Outbox(() => this.showStatus());
  withNames = false;
  stopsForSample = true;

  connectedCallback() {
    this.leaving = new AbortController();
    const { signal } = this.leaving;
    this.stage = this.querySelector("[data-stage]");
    this.question = this.dataset.question && Number(this.dataset.question);
    this.listed = this.dataset.answers?.split(" ").map(Number);
    this.addEventListener("click", (event) => this.clicked(event), { signal });
    window.addEventListener("beforeunload", (event) => this.outbox.unsaved && event.preventDefault(), { signal });
    window.addEventListener("pagehide", () => this.release(), { signal });
    listenForKeys(this, signal);
    this.refill();
  }

  disconnectedCallback() {
    this.leaving.abort();
    clearTimeout(this.learning);
    this.release();
  }

  /** Frees the answers in hand for other markers. If this does not get through, the reservations lapse by themselves. */
  release() {
    send(this.dataset.nextCardsUrl, { in_hand: [], count: 0 }, { keepalive: true }).catch(() => {});
  }

  clicked(event) {
    const button = event.target.closest("button");
    if (button?.dataset.do) this[button.dataset.do](event);
    // After a click or a tap, Enter should accept the card and not press that button again.
    if (button && event.detail && !this.querySelector("dialog").open) this.focusStage();
  }

  accept(event) {
    const card = this.current;
    // The second half of a double click would land on a card that nobody has read.
    if (!card || this.outbox.stalled || event?.detail > 1 || !card.ready()) return;
    const marked = { ...card.snapshot(), shares_comment: Boolean(this.question) };
    this.comments.add(card.question, marked.comment);
    // A mark given under a different scheme cannot be put back.
    if (card.kind !== "review" || card.asFetched.mark !== null) this.done.push({ card, marked });
    this.write(card, async () => {
      const reply = await send(this.dataset.saveUrl, marked);
      card.revised();
      card.reached = reply.marked;
      this.dropCardsOf(reply.marked, card);
    });
    this.advance();
  }

  skip() {
    const card = this.current;
    if (!card || this.outbox.stalled) return;
    if (card.kind !== "review") this.write(card, () => send(this.dataset.skipUrl, { answers: card.ids }));
    this.advance();
  }

  undo() {
    if (!this.done.length || this.outbox.stalled) return;
    const { card, marked } = this.done.pop();
    this.write(card, async () => {
      if (card.refused) return;
      const { answers } = card.snapshot();
      if (card.kind !== "review") await send(this.dataset.undoUrl, { ...marked, answers });
      else await send(this.dataset.saveUrl, { ...marked, ...card.asFetched, answers, among: card.reached });
      card.revised();
      (this.current?.box.value ? this.begun : this.waiting).unshift(this.current);
      this.keepCards((other) => other && !other.overlaps(card.ids));
      this.show(card);
      announce(this.dataset.undone);
    });
    this.refill();
  }

  write(card, run) {
    this.sending.add(card);
    const refused = (error) => {
      card.refused = true;
      this.done = this.done.filter((step) => step.card !== card);
      this.sending.delete(card);
      this.showRefusal(error, card);
    };
    this.outbox.add({ writes: true, refused, run: () => run().then(() => this.sending.delete(card)) });
  }

  /** Identical answers that were waiting have just been marked too. */
  dropCardsOf(ids, saved) {
    const stale = (card) => card && card !== saved && card.overlaps(ids);
    this.keepCards((card) => !stale(card));
    if (stale(this.current)) this.advance();
  }

  keepCards(wanted) {
    this.begun = this.begun.filter(wanted);
    this.waiting = this.waiting.filter(wanted);
  }

  advance() {
    this.show(this.begun.shift() ?? this.waiting.shift() ?? null);
    this.refill();
  }

  refill(_event, pauses = LEARNING_PAUSES_MS) {
    clearTimeout(this.learning);
    if (this.outbox.steps.length > 1 && !this.outbox.steps.at(-1).writes) return;
    this.outbox.add({ run: () => this.fetchCards(pauses), refused: (error) => this.showRefusal(error) });
  }

  declineSample() {
    this.stopsForSample = false;
    this.refill();
  }

  inHand(cards = []) {
    return [this.current, ...this.begun, ...this.sending, ...cards].flatMap((card) => card?.ids ?? []);
  }

  wanted() {
    if (this.question) {
      const count = this.current ? 1 : 2;
      return { question: this.question, in_hand: this.inHand(), count, stop_for_sample: this.stopsForSample };
    }
    const held = this.inHand(this.waiting);
    if (this.listed) return { answers: this.listed, in_hand: held, count: 0 };
    return { in_hand: held, count: this.waiting.length ? 0 : 1 };
  }

  async fetchCards([pause, ...pauses]) {
    if (!this.isConnected) return;
    const wanted = this.wanted();
    const reply = await send(this.dataset.nextCardsUrl, wanted);
    if (this.listed) this.listed = [];
    Object.assign(this.comments.stored, reply.comments);
    const cards = reply.cards.map((html) => new Card(html, this.comments)).filter((card) => !card.overlaps(this.inHand()));
    this.waiting = this.question ? cards : [...this.waiting, ...cards];
    this.showProgress(reply.progress);
    this.carryOn(reply.end, wanted.in_hand.length === 0);
    // By student, a script with one answer leaves nothing waiting.
    if (!this.question && !this.listed && cards.length && !this.waiting.length) this.refill();
    if (reply.learning && pause) this.learning = setTimeout(() => this.refill(null, pauses), pause);
    else if (reply.reading) this.learning = setTimeout(() => this.refill(null, []), READING_PAUSE_MS);
  }

  /** Fills an empty desk, and swaps an unscored answer for a scored one before the marker starts on it. */
  carryOn(end, heldNothing) {
    const [next] = this.waiting;
    if (!this.current && next) this.show(this.waiting.shift());
    else if (!this.current && heldNothing && !this.outbox.unsaved) this.showEnd(end);
    else if (this.question && this.current?.awaitsScore && next && next.mark !== null) this.advance();
  }

  show(card) {
    this.current = card;
    this.stage.ariaBusy = !card;
    // Until the next card comes, the last stays in place so that the page does not jump.
    if (!card) return void (this.stage.inert = true);
    this.sampling ||= card.kind === "sample";
    card.offerComments();
    this.put(card.element);
    card.reveal();
    this.fetchNames();
  }

  showEnd(html) {
    const own = this.querySelector("template[data-end]")?.content.cloneNode(true);
    this.put(own ?? document.createRange().createContextualFragment(html));
  }

  put(content) {
    Object.assign(this.stage, { inert: false, ariaBusy: false });
    this.stage.replaceChildren(content);
    this.focusStage();
  }

  focusStage() {
    (this.current?.element ?? this.stage.querySelector("[data-onward]"))?.focus({ preventScroll: true });
  }

  showProgress(html) {
    const place = this.querySelector("[data-progress]");
    if (html !== this.progress) place.innerHTML = this.progress = html;
    const result = place.querySelector("[data-result]");
    if (!result || !this.sampling || this.outbox.unsaved) return;
    this.sampling = false;
    go(result.getAttribute("href"));
  }

  showStatus() {
    const { stalled, unsaved } = this.outbox;
    const [notice, words] = [this.querySelector("[data-stalled]"), this.dataset];
    this.wrote ||= unsaved;
    this.querySelector("[data-status]").textContent = unsaved ? (stalled ? words.unsaved : words.saving) : this.wrote ? words.saved : "";
    this.querySelector("[data-do=undo]").disabled = !this.done.length;
    notice.querySelector("strong").hidden = !unsaved;
    notice.querySelector("[data-reason]").textContent = stalled?.message ?? "";
    if (notice.hidden === !stalled) return;
    notice.hidden = !stalled;
    if (stalled) notice.querySelector("button").focus();
    else this.focusStage();
  }

  showRefusal(error, card) {
    const notice = this.querySelector("[data-refusal]").content.firstElementChild.cloneNode(true);
    const link = notice.querySelector("a");
    notice.querySelector("[data-reason]").textContent = error.message;
    link.hidden = notice.querySelector("strong").hidden = !card;
    if (card) {
      const words = [`“${card.one(".answer").textContent.slice(0, 120)}”`, card.box.value];
      notice.querySelector("[data-words]").textContent = words.filter(Boolean).join(" — ");
      link.setAttribute("href", this.about(this.dataset.answersUrl, card));
    }
    this.wrote = false;
    this.querySelector("[data-refusals]").append(notice);
  }

  about = (url, card) => `${url}?${card.ids.map((id) => `answer=${id}`).join("&")}`;
  retry = () => this.outbox.flush();

  help() {
    // The dialog gives the focus back to whatever had it.
    this.focusStage();
    this.querySelector("dialog").showModal();
  }

  dismiss(event) {
    event.target.closest(".notice").remove();
    this.focusStage();
  }

  names() {
    this.querySelector("[data-do=names]").ariaPressed = this.withNames = !this.withNames;
    this.fetchNames();
  }

  async fetchNames() {
    const card = this.current;
    if (!this.withNames || !card) return card?.showNames({});
    try {
      const names = await send(this.about(this.dataset.namesUrl, card));
      if (this.withNames) card.showNames(names);
    } catch (error) {
      announce(error.message);
    }
  }
}

customElements.define("marking-desk", MarkingDesk);
