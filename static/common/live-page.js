// A page whose `data-live` parts keep themselves up to date.
import { request, send } from "./requests.js";
import { isUnsaved } from "./unsaved.js";

const WHILE_PENDING = 2000;
const WHILE_IDLE = 15000;

// Each drawing of a form has a key of its own, which is no change.
const markupOf = (part) => part.outerHTML.replace(/name="form_key" value="\w+"/g, "");

customElements.define(
  "live-page",
  class extends HTMLElement {
    #timer;
    #last = new Map();

    async connectedCallback() {
      for (const part of this.querySelectorAll("[data-live]")) this.#last.set(part.id, markupOf(part));
      if (this.dataset.opened) await send(this.dataset.opened, {}).catch(() => {});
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
      const pending = page.querySelector("[data-pending]");
      if (html && !pending) this.querySelector("[data-while-pending]")?.remove();
      this.#later(pending ? WHILE_PENDING : WHILE_IDLE);
    }

    #replace(part, fresh) {
      // Not in the middle of a click, which would then land on nothing.
      if (!fresh || this.#last.get(part.id) === markupOf(fresh) || part.matches(":active, [inert] *")) return;
      if ([...part.querySelectorAll("form"), part].some((each) => each.elements && isUnsaved(each))) return;
      this.#last.set(part.id, markupOf(fresh));
      const focused = part.contains(document.activeElement) && document.activeElement.id;
      part.replaceWith(fresh);
      if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    }
  },
);
