// URL and URLSearchParams of the WHATWG URL Standard. Parsing and percent-encoding are done in Go.
host => {
  "use strict";
  const parseQuery = query =>
    query.replace(/^\?/, "").split("&").filter(Boolean).map(pair => {
      const [name, ...value] = pair.split("=");
      return [host.formDecode(name), host.formDecode(value.join("="))];
    });
  // These let a URL and its searchParams keep each other up to date.
  const reload = Symbol("reload");
  const onChange = Symbol("onChange");

  class URLSearchParams {
    #pairs;

    constructor(init = "") {
      if (typeof init !== "object" || init === null) {
        this.#pairs = parseQuery(String(init ?? ""));
        return;
      }
      this.#pairs = Array.from(init[Symbol.iterator] ? init : Object.entries(init), pair => Array.from(pair, String));
      if (this.#pairs.some(pair => pair.length !== 2)) throw new TypeError("Each pair must be [name, value]");
    }

    [reload](query) { this.#pairs = parseQuery(query); }

    #update(pairs) {
      this.#pairs = pairs;
      this[onChange]?.(this.toString());
    }

    #matcher(name, value) {
      return pair => pair[0] === String(name) && (value === undefined || pair[1] === String(value));
    }

    get size() { return this.#pairs.length; }
    get(name) { return this.getAll(name)[0] ?? null; }
    getAll(name) { return this.#pairs.filter(this.#matcher(name)).map(pair => pair[1]); }
    has(name, value) { return this.#pairs.some(this.#matcher(name, value)); }
    append(name, value) { this.#update([...this.#pairs, [String(name), String(value)]]); }
    sort() { this.#update(this.#pairs.sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0))); }

    delete(name, value) {
      const matches = this.#matcher(name, value);
      this.#update(this.#pairs.filter(pair => !matches(pair)));
    }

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
    forEach(callback, self) { for (const [name, value] of this) callback.call(self, value, name, this); }
    toString() { return this.#pairs.map(pair => pair.map(s => host.formEncode(s)).join("=")).join("&"); }
  }

  const parse = (url, base) => (base === "" ? null : host.parseURL(String(url), String(base ?? "")));
  const mustParse = (url, base) => {
    const parts = parse(url, base);
    if (!parts) throw new TypeError(`Invalid URL: ${url}`);
    return parts;
  };

  class URL {
    #parts;
    #params;

    constructor(url, base) { this.#parts = mustParse(url, base); }
    static canParse(url, base) { return Boolean(parse(url, base)); }
    static parse(url, base) { return URL.canParse(url, base) ? new URL(url, base) : null; }

    get origin() { return this.#parts.origin; }
    toString() { return this.href; }
    toJSON() { return this.href; }

    get searchParams() {
      if (!this.#params) {
        this.#params = new URLSearchParams(this.search);
        this.#params[onChange] = query => { this.#parts = host.editURL(this.href, "search", query); };
      }
      return this.#params;
    }

    static {
      for (const name of ["href", "protocol", "username", "password", "host", "hostname", "port", "pathname", "search", "hash"]) {
        Object.defineProperty(this.prototype, name, {
          get() { return this.#parts[name]; },
          set(value) {
            this.#parts = name === "href" ? mustParse(value) : host.editURL(this.href, name, String(value));
            if (this.#params) this.#params[reload](this.search);
          },
        });
      }
    }
  }

  Object.assign(globalThis, { URL, URLSearchParams });
};
