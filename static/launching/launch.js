// The steps of a launch that need the browser: LTI Platform Storage, and handing back to the LMS.
(() => {
  const WAIT_MILLISECONDS = 2500;

  // Canvas keeps data through a named frame on its sign-in domain, or else in the page around ours.
  function recipients({ target, origin, parents }) {
    const parent = { frame: window.parent, origins: parents };
    try {
      const frame = target === "_parent" ? null : window.parent.frames[target];
      return frame ? [{ frame, origins: [origin] }, parent] : [parent];
    } catch {
      return [parent]; // Asking another site for a frame that it lacks throws.
    }
  }

  // Resolves to the reply, or to null. Only the LMS's own origins are told anything, or believed.
  function ask({ frame, origins }, message) {
    const id = crypto.randomUUID();
    return new Promise((resolve) => {
      setTimeout(resolve, WAIT_MILLISECONDS, null);
      window.addEventListener("message", ({ origin, data }) => {
        const isReply = data?.message_id === id && data.subject === `${message.subject}.response`;
        if (isReply && origins.includes(origin)) resolve(data.error ? null : data);
      });
      for (const origin of origins) frame.postMessage({ ...message, message_id: id }, origin);
    });
  }

  async function askStorage(storage, subject, value) {
    for (const recipient of recipients(storage)) {
      const reply = await ask(recipient, { subject, key: storage.key, value });
      if (reply) return reply;
    }
    return null;
  }

  async function keepSecret(notice) {
    const storage = JSON.parse(notice.dataset.putStorage);
    if (await askStorage(storage, "lti.put_data", storage.value)) {
      window.location.replace(storage.next);
    } else {
      notice.hidden = true;
      document.getElementById("new-window").hidden = false;
    }
  }

  // With no cookie, this is how the next launch finds the visits that it must end.
  async function browserId(storage) {
    const kept = { ...storage, key: "markalign-browser" };
    const read = async () => (await askStorage(kept, "lti.get_data"))?.value;
    const known = await read();
    if (known) return known;
    await askStorage(kept, "lti.put_data", crypto.randomUUID().replaceAll("-", ""));
    return (await read()) ?? ""; // Another tab may have been as quick.
  }

  async function showSecret(form) {
    const storage = JSON.parse(form.dataset.getStorage);
    const [secret, browser] = await Promise.all([askStorage(storage, "lti.get_data"), browserId(storage)]);
    form.elements.secret.value = secret?.value ?? "";
    form.elements.browser.value = browser;
    askStorage(storage, "lti.put_data", null); // Storage is small, so give the space back.
    form.submit();
  }

  // The LMS's hint works once, so a second press could only fail.
  function offerOnce(form) {
    form.addEventListener("submit", () => {
      form.hidden = true;
      document.getElementById("opened").hidden = false;
    });
  }

  const steps = {
    "[data-put-storage]": keepSecret,
    "[data-get-storage]": showSecret,
    "#new-window": offerOnce,
    "form[data-autosubmit]": (form) => form.submit(),
    "[data-registered]": () => (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*"),
  };
  for (const [selector, step] of Object.entries(steps)) document.querySelectorAll(selector).forEach(step);
})();
