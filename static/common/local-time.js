// Shows a time in the browser's own zone: an LMS often does not say which that is.
const style = { day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short" };
const format = new Intl.DateTimeFormat(undefined, style);

customElements.define(
  "local-time",
  class extends HTMLElement {
    connectedCallback() {
      const time = this.querySelector("time");
      time.textContent = format.format(new Date(time.dateTime));
    }
  },
);
