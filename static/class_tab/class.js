// One student's work, which keeps its sums.
import { announce, send } from "../common/requests.js";

customElements.define(
  "work-form",
  class extends HTMLElement {
    #asked = 0;

    connectedCallback() {
      this.addEventListener("input", ({ target, isTrusted }) => this.#changed(target, isTrusted));
      if ("refused" in this.dataset) this.#changed(this);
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
