// The browser's copy of text that the server does not have yet: one for each tab.
// It is encrypted with a key that only this student's page is given, so the next user of a computer cannot read it.
const bytes = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
const hex = (data) => Array.from(new Uint8Array(data), (byte) => byte.toString(16).padStart(2, "0")).join("");
const IV_BYTES = 12;

export class Copies {
  #turn = Promise.resolve();

  constructor(secret) {
    this.prefix = `markalign-draft:${secret.slice(64)}:`;
    this.key = crypto.subtle?.importKey("raw", bytes(secret.slice(0, 64)), "AES-GCM", false, ["encrypt", "decrypt"]);
  }

  /** Steps run in order, so a slow write never outlives its removal. Resolves to null where storage is refused. */
  #next(step) {
    return (this.#turn = this.#turn.then(step).catch(() => null));
  }

  keep(copy) {
    return this.#next(async () => {
      const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
      const plain = new TextEncoder().encode(JSON.stringify(copy));
      const sealed = await crypto.subtle.encrypt({ name: "AES-GCM", iv }, await this.key, plain);
      localStorage.setItem(this.prefix + copy.tab, hex(iv) + hex(sealed));
      return true;
    });
  }

  drop(tab) {
    return this.#next(() => localStorage.removeItem(this.prefix + tab));
  }

  all() {
    const open = async (name) => {
      const stored = bytes(localStorage.getItem(name));
      const cipher = { name: "AES-GCM", iv: stored.slice(0, IV_BYTES) };
      const plain = await crypto.subtle.decrypt(cipher, await this.key, stored.slice(IV_BYTES));
      return JSON.parse(new TextDecoder().decode(plain));
    };
    return this.#next(() => Promise.all(Object.keys(localStorage).filter((name) => name.startsWith(this.prefix)).map(open)));
  }
}
