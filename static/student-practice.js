// Waits for a practice try's feedback, and puts it in place without disturbing what is being typed.
import { send } from "./requests.js";

const FIRST_WAIT = 150;
const LONGEST_WAIT = 5000;
const SLOW_AFTER = 6000;

customElements.define(
  "practice-check",
  class extends HTMLElement {
    async connectedCallback() {
      const started = Date.now();
      while (this.isConnected) {
        const waited = Date.now() - started;
        await new Promise((resume) => setTimeout(resume, Math.min(FIRST_WAIT + waited / 4, LONGEST_WAIT)));
        try {
          const { ready, parts } = await send(this.dataset.url);
          if (ready) return this.show(parts);
          if (waited > SLOW_AFTER) this.say(this.dataset.slow);
        } catch (error) {
          this.say(error.message);
          if (error.status >= 400 && error.status < 500) return;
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
