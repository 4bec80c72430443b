// Uploading a file of answers, and waiting for the worker to read it.
import { go } from "../common/navigation.js";
import { send } from "../common/requests.js";

customElements.define(
  "file-upload",
  class extends HTMLElement {
    connectedCallback() {
      // A browser shows a lost connection, not our refusal, when a server stops reading a huge upload.
      this.addEventListener("change", ({ target }) => {
        const tooLarge = target.files?.[0]?.size > Number(this.dataset.maxBytes);
        target.setCustomValidity(tooLarge ? this.dataset.tooLarge : "");
        if (tooLarge) target.reportValidity();
      });
    }
  },
);

customElements.define(
  "import-progress",
  class extends HTMLElement {
    connectedCallback() {
      this.wait(150);
    }

    disconnectedCallback() {
      clearTimeout(this.timer);
    }

    wait(pause) {
      this.timer = setTimeout(async () => {
        const reply = await send(this.dataset.url).catch((error) => ({ busy: !error.status || error.status >= 500 }));
        if (!this.isConnected) return;
        if (!reply.busy) return go();
        if (reply.progress) this.querySelector("progress").value = reply.progress;
        this.wait(Math.min(pause * 1.3, 1500));
      }, pause);
    }
  },
);
