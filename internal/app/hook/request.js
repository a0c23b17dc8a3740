// Requests cross between Go and the script as JSON. The checks throw strings, so that messages have no "Error:" in front.
(/** @type {Host} */ host) => {
  "use strict";
  const { parseJSON } = host;
  const exported = {};
  Object.assign(globalThis, { module: { exports: exported }, exports: exported });

  /** @param {string} json */
  const read = json => {
    const request = parseJSON(json);
    if (request.user_data === null) request.user_data = {};
    return request;
  };

  /** @param {unknown} value */
  const isRecord = value => Object.prototype.toString.call(value) === "[object Object]";
  /** @param {unknown} value */
  const kindOf = value => {
    if (value === undefined || value === null) return String(value);
    if (value instanceof URL) return "a URL";
    return typeof value === "string" ? JSON.stringify(value) : Array.isArray(value) ? "an array" : `a value of type ${typeof value}`;
  };

  /** @param {string} name @param {string[]} fields */
  const unknownField = (name, fields) => {
    /** @param {string} s */
    const simplify = s => s.toLowerCase().replace(/[-_]|s$/g, "");
    /** @type {Record<string, string>} */
    const aliases = { body: "payload", href: "url", key: "unique_key", data: "user_data" };
    const meant = fields.find(field => simplify(field) === simplify(name) || field === aliases[name]);
    const advice = meant ? `write ${meant}` : `the fields are ${fields.join(", ")}, and your own data goes in user_data`;
    return `the request has no field ${name}; ${advice}`;
  };

  /** @param {any} headers */
  const checkHeaders = headers => {
    if (!isRecord(headers)) throw `headers is ${kindOf(headers)}; it must be an object such as {"X-Key": "k"}`;
    const entries = Object.entries(headers).filter(([, value]) => value !== undefined && value !== null);
    for (const [name, value] of entries) {
      const isText = !["object", "function"].includes(typeof value) || value instanceof URL;
      if (!isText) throw `header ${name} is ${kindOf(value)}; it must be a string`;
    }
    // The last spelling of a name wins, as in {...r.headers, "x-key": "new"}.
    return Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), String(value)]));
  };

  /** @param {string} name @param {unknown} value */
  const checkField = (name, value) => {
    if (name === "user_data" || value === undefined || value === null) return value ?? null;
    if (name === "headers") return checkHeaders(value);
    if (typeof value === "string" || value instanceof URL) return String(value);
    const advice = name !== "payload" ? "" : value instanceof URLSearchParams ? ": use its toString()" : ": use JSON.stringify";
    throw `${name} is ${kindOf(value)}; it must be a string${advice}`;
  };

  return {
    /** @param {Function} hook @param {string} json */
    call: (hook, json) => hook(read(json)),

    // finish returns "skip", "unchanged", or the request's JSON after "=" if user_data is as it was, else after "+".
    /** @param {any} result @param {string} json */
    finish(result, json) {
      if (result === "skip" || result === "unchanged") return result;
      if (!isRecord(result) || result instanceof URL) {
        throw `the function returned ${kindOf(result)}; it must return the request, "skip" or "unchanged"`;
      }
      const request = read(json);
      const userData = JSON.stringify(request.user_data);
      for (const name of Object.keys(result)) {
        if (!Object.hasOwn(request, name)) throw unknownField(name, Object.keys(request));
        request[name] = checkField(name, result[name]);
      }
      if (!request.url) throw "the function returned a request whose url is empty";
      return (JSON.stringify(request.user_data) === userData ? "=" : "+") + JSON.stringify(request);
    },
  };
};
