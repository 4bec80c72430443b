// The class page, which keeps itself up to date, and one student's work, which keeps its sums.
import { announce, request, send } from "../common/requests.js";

const WHILE_PENDING = 2000;
const WHILE_IDLE = 15000;

customElements.define(
  "live-page",
  class extends HTMLElement {
    #timer;
    #last = new Map();

    async connectedCallback() {
      for (const part of this.querySelectorAll("[data-live]")) this.#last.set(part.id, part.outerHTML);
      await send(this.dataset.opened, {}).catch(() => {});
      this.#later(WHILE_PENDING / 2);
    }

    disconnectedCallback() {
      clearTimeout(this.#timer);
    }

    #later(pause) {
      if (this.isConnected) this.#timer = setTimeout(() => this.#refresh(), pause);
    }

    async #refresh() {
      if (document.hidden) return this.#later(WHILE_PENDING);
      const response = await request(this.dataset.url).catch(() => null);
      if (response?.status === 401) return;
      const html = response?.ok ? await response.text().catch(() => "") : "";
      const page = new DOMParser().parseFromString(html, "text/html");
      for (const part of this.querySelectorAll("[data-live]")) this.#replace(part, page.getElementById(part.id));
      this.#later(page.querySelector("[data-pending]") ? WHILE_PENDING : WHILE_IDLE);
    }

    #replace(part, fresh) {
      // Not in the middle of a click, which would then land on nothing.
      if (!fresh || this.#last.get(part.id) === fresh.outerHTML || part.matches(":active")) return;
      this.#last.set(part.id, fresh.outerHTML);
      const focused = part.contains(document.activeElement) && document.activeElement.id;
      part.replaceWith(fresh);
      if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    }
  },
);

customElements.define(
  "work-form",
  class extends HTMLElement {
    #asked = 0;

    connectedCallback() {
      this.addEventListener("input", ({ target, isTrusted }) => this.#changed(target, isTrusted));
      if ("changed" in this.dataset) this.#changed(this);
    }

    #changed(field, justNow) {
      this.querySelector("[data-unsaved]").hidden = false;
      for (const button of document.querySelectorAll("[data-saving]")) button.textContent = button.dataset.saving;
      if (field.matches("textarea")) return;
      // The last thing touched decides: the points, or a mark typed outright.
      if (justNow && field.type === "radio") field.closest("[data-answer]").querySelector("[name^=mark-]").value = "";
      this.#addUp();
    }

    async #addUp() {
      const asked = ++this.#asked;
      const sums = await send(this.dataset.url, new FormData(this.querySelector("form"))).catch((error) => error);
      if (asked !== this.#asked) return;
      const show = (element, text) => (element.textContent = text || "…");
      show(this.querySelector("[data-total]"), sums.total);
      if (sums instanceof Error) return announce(sums.message);
      show(this.querySelector("[data-most]"), sums.most);
      for (const [id, answer] of Object.entries(sums.answers)) {
        const card = this.querySelector(`[data-answer="${id}"]`);
        show(card.querySelector("[data-mark]"), answer.mark);
        show(card.querySelector("[data-mark] + [data-out-of]"), answer.most);
        card.querySelectorAll("[data-award]").forEach((award, index) => show(award, answer.awards[index]));
      }
    }
  },
);
