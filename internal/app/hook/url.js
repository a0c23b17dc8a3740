// URL and URLSearchParams of the WHATWG URL Standard. Parsing and percent-encoding are done in Go.
(/** @type {Host} */ host) => {
  "use strict";
  /** @param {string} query */
  const parseQuery = query =>
    query.replace(/^\?/, "").split("&").filter(Boolean).map(pair => {
      const [name, ...value] = pair.split("=");
      return [host.formDecode(name), host.formDecode(value.join("="))];
    });
  // These let a URL and its searchParams keep each other up to date.
  const reload = Symbol("reload");
  const onChange = Symbol("onChange");

  class URLSearchParams {
    /** @type {string[][]} */
    #pairs;
    /** @type {((query: string) => void) | undefined} */
    [onChange];

    /** @param {any} init */
    constructor(init = "") {
      if (typeof init !== "object" || init === null) {
        this.#pairs = parseQuery(String(init ?? ""));
        return;
      }
      this.#pairs = Array.from(init[Symbol.iterator] ? init : Object.entries(init), pair => Array.from(pair, String));
      if (this.#pairs.some(pair => pair.length !== 2)) throw new TypeError("Each pair must be [name, value]");
    }

    /** @param {string} query */
    [reload](query) { this.#pairs = parseQuery(query); }

    /** @param {string[][]} pairs */
    #update(pairs) {
      this.#pairs = pairs;
      this[onChange]?.(this.toString());
    }

    /** @param {unknown} name @param {unknown} [value] @returns {(pair: string[]) => boolean} */
    #matcher(name, value) {
      return pair => pair[0] === String(name) && (value === undefined || pair[1] === String(value));
    }

    get size() { return this.#pairs.length; }
    /** @param {unknown} name */
    get(name) { return this.getAll(name)[0] ?? null; }
    /** @param {unknown} name */
    getAll(name) { return this.#pairs.filter(this.#matcher(name)).map(pair => pair[1]); }
    /** @param {unknown} name @param {unknown} [value] */
    has(name, value) { return this.#pairs.some(this.#matcher(name, value)); }
    /** @param {unknown} name @param {unknown} value */
    append(name, value) { this.#update([...this.#pairs, [String(name), String(value)]]); }
    sort() { this.#update(this.#pairs.sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0))); }

    /** @param {unknown} name @param {unknown} [value] */
    delete(name, value) {
      const matches = this.#matcher(name, value);
      this.#update(this.#pairs.filter(pair => !matches(pair)));
    }

    /** @param {unknown} name @param {unknown} value */
    set(name, value) {
      const matches = this.#matcher(name);
      const first = this.#pairs.findIndex(matches);
      const pairs = this.#pairs.filter(pair => !matches(pair));
      pairs.splice(first < 0 ? pairs.length : first, 0, [String(name), String(value)]);
      this.#update(pairs);
    }

    *entries() { for (let i = 0; i < this.#pairs.length; i++) yield [...this.#pairs[i]]; }
    *keys() { for (const [name] of this) yield name; }
    *values() { for (const [, value] of this) yield value; }
    [Symbol.iterator]() { return this.entries(); }
    /** @param {Function} callback @param {unknown} [self] */
    forEach(callback, self) { for (const [name, value] of this) callback.call(self, value, name, this); }
    toString() { return this.#pairs.map(pair => pair.map(s => host.formEncode(s)).join("=")).join("&"); }
  }

  /** @param {unknown} url @param {unknown} [base] */
  const parse = (url, base) => (base === "" ? null : host.parseURL(String(url), String(base ?? "")));
  /** @param {unknown} url @param {unknown} [base] */
  const mustParse = (url, base) => {
    const parts = parse(url, base);
    if (!parts) throw new TypeError(`Invalid URL: ${url}`);
    return parts;
  };

  class URL {
    #parts;
    /** @type {URLSearchParams | undefined} */
    #params;

    /** @param {unknown} url @param {unknown} [base] */
    constructor(url, base) { this.#parts = mustParse(url, base); }
    /** @param {unknown} url @param {unknown} [base] */
    static canParse(url, base) { return Boolean(parse(url, base)); }
    /** @param {unknown} url @param {unknown} [base] */
    static parse(url, base) { return URL.canParse(url, base) ? new URL(url, base) : null; }

    get origin() { return this.#parts.origin; }
    toString() { return this.#parts.href; }
    toJSON() { return this.#parts.href; }

    get searchParams() {
      if (!this.#params) {
        this.#params = new URLSearchParams(this.#parts.search);
        this.#params[onChange] = query => { this.#parts = host.editURL(this.#parts.href, "search", query); };
      }
      return this.#params;
    }

    static {
      for (const name of ["href", "protocol", "username", "password", "host", "hostname", "port", "pathname", "search", "hash"]) {
        Object.defineProperty(this.prototype, name, {
          get() { return this.#parts[name]; },
          set(value) {
            this.#parts = name === "href" ? mustParse(value) : host.editURL(this.#parts.href, name, String(value));
            if (this.#params) this.#params[reload](this.#parts.search);
          },
        });
      }
    }
  }

  Object.assign(globalThis, { URL, URLSearchParams });
};
