// Waits for the scorer. Practice feedback is put in place without disturbing what is being typed.
import { go } from "../common/navigation.js";
import { send } from "../common/requests.js";

const FIRST_WAIT = 150;
const LONGEST_WAIT = 5000;
const SLOW_AFTER = 6000;
// A whole class may be looking at its receipts in the rush before a deadline.
const FIRST_RECEIPT_WAIT = 2000;
const LONGEST_RECEIPT_WAIT = 60_000;

const pause = (time) => new Promise((resume) => setTimeout(resume, time));
const isFinal = (error) => error.status >= 400 && error.status < 500 && error.status !== 429;

customElements.define(
  "receipt-watch",
  class extends HTMLElement {
    async connectedCallback() {
      for (let wait = FIRST_RECEIPT_WAIT; this.isConnected; wait = Math.min(2 * wait, LONGEST_RECEIPT_WAIT)) {
        await pause(wait);
        const reply = await send(this.dataset.url).catch((error) => error);
        if (reply.ready && this.isConnected) return go(this.dataset.page);
        if (isFinal(reply)) return;
      }
    }
  },
);

customElements.define(
  "practice-check",
  class extends HTMLElement {
    async connectedCallback() {
      const started = Date.now();
      while (this.isConnected) {
        const waited = Date.now() - started;
        await pause(Math.min(FIRST_WAIT + waited / 4, LONGEST_WAIT));
        try {
          const { ready, parts } = await send(this.dataset.url);
          if (ready) return this.show(parts);
          if (waited > SLOW_AFTER) this.say(this.dataset.slow);
        } catch (error) {
          this.say(error.message);
          if (isFinal(error)) return;
        }
      }
    }

    say(message) {
      if (this.textContent !== message) this.textContent = message;
    }

    show(parts) {
      if (!this.isConnected) return;
      for (const [id, markup] of Object.entries(parts)) {
        const place = document.getElementById(id);
        if (place) place.innerHTML = markup;
      }
    }
  },
);
