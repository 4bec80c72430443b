// The window messages that a platform answers. Moodle has neither storage nor resizing.
const { platform, afterClose } = document.currentScript.dataset;
const storageKey = (origin, key) => `lti|${origin}|${key}`;

const canvasHandlers = {
  "lti.capabilities": () => ({
    supported_messages: Object.keys(canvasHandlers).map((subject) =>
      subject.endsWith("_data") ? { subject, frame: "post_message_forwarding" } : { subject },
    ),
  }),
  "lti.put_data": ({ key, value }, origin) => {
    if (value) localStorage.setItem(storageKey(origin, key), value);
    else localStorage.removeItem(storageKey(origin, key));
    return { key, value };
  },
  "lti.get_data": ({ key }, origin) => ({ key, value: localStorage.getItem(storageKey(origin, key)) }),
  "lti.frameResize": ({ height }) => {
    const frame = document.getElementById("tool");
    if (frame) Object.assign(frame.style, { flex: "none", height: `${parseInt(height, 10)}px` });
  },
};

function parse(data) {
  try {
    return (typeof data === "string" ? JSON.parse(data) : data) ?? {};
  } catch {
    return {};
  }
}

addEventListener("message", ({ data, origin, source }) => {
  const message = parse(data);
  const { subject, message_id } = message;
  if (subject === "org.imsglobal.lti.close" && afterClose) return location.assign(afterClose);
  if (platform !== "canvas" || typeof subject !== "string" || subject.endsWith(".response")) return;
  const reply = Object.hasOwn(canvasHandlers, subject)
    ? canvasHandlers[subject](message, origin)
    : { error: { code: "unsupported_subject" } };
  source.postMessage({ subject: `${subject}.response`, message_id, ...reply }, origin);
});

addEventListener("load", () => {
  const frame = document.getElementById("tool");
  frame?.contentWindow.location.replace(frame.dataset.source);
});
