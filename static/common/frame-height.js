// Canvas can give an activity a frame only 450 px tall. This asks for one as tall as the window, not as the
// page, so that sticky bars, dialogs and messages stay in view. Moodle sizes its own frame, and is not listening.
const BROWSER_BARS = 160;

customElements.define(
  "frame-height",
  class extends HTMLElement {
    connectedCallback() {
      const height = window.outerHeight - BROWSER_BARS;
      if (window.parent !== window && height > window.innerHeight) {
        window.parent.postMessage({ subject: "lti.frameResize", height }, "*");
      }
    }
  },
);
