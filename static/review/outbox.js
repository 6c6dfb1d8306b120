// Requests leave one at a time and in order. Each is kept in the browser until the server has taken it,
// so that neither a failure nor a closed tab loses one. The server ignores a request that it has seen.

const ORPHANED_AFTER = 3000; // then a step that another tab left is sent from here
const GIVE_UP_AFTER = 4; // server errors in a row: one bad request must not hold up those behind it

export const newToken = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

export class Outbox {
  #prefix;
  #handlers;
  #sending = false;
  #failures = 0;
  #timer;
  #stamp = 0;

  /**
   * Handlers: extras(request), answered(request, html, headers), refused(request, reason), changed(trouble),
   * adopted(requests).
   */
  constructor(prefix, handlers) {
    this.#prefix = prefix;
    this.#handlers = handlers;
    this.trouble = null;
    this.requests = [];
    addEventListener("storage", () => handlers.changed(this.trouble));
    addEventListener("online", () => this.send());
    addEventListener("focus", () => this.send());
    addEventListener("beforeunload", (event) => {
      // The request on its way outlives the page; those behind it would wait for the next visit.
      if (this.requests.filter(({ key }) => key).length > (this.trouble ? 0 : 1)) event.preventDefault();
    });
  }

  get #stored() {
    return Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
  }

  /** In any tab of this browser. */
  get unsaved() {
    return new Set([...this.#stored, ...this.requests.map(({ key }) => key).filter(Boolean)]).size;
  }

  /** Takes up the steps that an earlier visit or another tab has not saved. */
  adopt(age = ORPHANED_AFTER) {
    const own = new Set(this.requests.map(({ key }) => key));
    const isOld = (key) => !age || parseInt(key.slice(this.#prefix.length), 10) < Date.now() - age;
    const keys = this.#stored.filter((key) => !own.has(key) && isOld(key)).sort();
    const found = keys.map((key) => ({ ...JSON.parse(localStorage.getItem(key)), key })).filter(({ url }) => url);
    this.requests.push(...found);
    if (found.length) this.#handlers.adopted(found);
    this.#handlers.changed(this.trouble);
  }

  push(request, { keep = true } = {}) {
    this.requests.push(request);
    if (keep) {
      this.#stamp = Math.max(this.#stamp + 1, Date.now());
      request.key = `${this.#prefix}${this.#stamp} ${request.body.token}`;
      localStorage.setItem(request.key, JSON.stringify(request));
    }
    this.#handlers.changed(this.trouble);
    if (!this.trouble) this.send();
  }

  async send() {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#timer);
    try {
      while (this.requests.length) {
        this.trouble = await this.#deliver(this.requests[0]);
        this.#failures = this.trouble ? this.#failures + 1 : 0;
        this.#handlers.changed(this.trouble);
        if (this.trouble) {
          this.#timer = setTimeout(() => this.send(), Math.min(500 * 2 ** this.#failures, 10000));
          break;
        }
      }
    } finally {
      this.#sending = false;
    }
  }

  /** Gives the kind of trouble if the request has to be sent again. */
  async #deliver(request) {
    let response, text;
    try {
      response = await fetch(request.url, {
        method: "POST",
        body: new URLSearchParams({ ...request.body, ...this.#handlers.extras(request) }),
        // Signing in again changes the token, so the page's own copy will not do.
        headers: { "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "" },
        redirect: "manual",
        keepalive: true,
        signal: AbortSignal.timeout(40000),
      });
      text = await response.text();
    } catch {
      return "offline";
    }
    const { status } = response;
    if (response.type === "opaqueredirect" || status === 401) return "signed-out";
    if (status === 403 || status === 404) return document.cookie.includes("csrftoken=") ? "forbidden" : "signed-out";
    if (status === 500) request.errors = (request.errors ?? 0) + 1;
    const hopeless = status === 400 || status === 422 || request.errors >= GIVE_UP_AFTER;
    if (!response.ok && !hopeless) return "offline";
    this.requests.shift();
    if (request.key) localStorage.removeItem(request.key);
    if (response.ok) this.#handlers.answered(request, text, response.headers);
    else this.#handlers.refused(request, status === 422 ? text : "");
    return null;
  }
}
