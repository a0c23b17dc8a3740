(/** @type {Host} */ host) => {
  "use strict";
  /** @param {unknown} value */
  const show = value => {
    if (typeof value !== "object" || value instanceof Error || value instanceof RegExp) return String(value);
    if (value instanceof URL || value instanceof URLSearchParams) return String(value);
    try {
      return JSON.stringify(value instanceof Map || value instanceof Set ? [...value] : value);
    } catch {
      return String(value); // It contains itself.
    }
  };
  /** @param {unknown[]} values */
  const log = (...values) => host.log(values.map(show).join(" "));
  globalThis.console = { log, debug: log, info: log, warn: log, error: log };
};
