// An integer too large for a number reaches the script as a BigInt, which JSON.stringify then writes as digits.
// In between it travels as a string with a prefix that no real data has.
(/** @type {Host} */ host) => {
  "use strict";
  const { parse, stringify } = JSON;
  const prefix = `bigint${Math.random().toString(36).slice(2)}:`;
  const prefixed = new RegExp(`"${prefix}(-?\\d+)"`, "g");
  const token = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;
  /** @param {string} text */
  const isLarge = text => /^-?\d+$/.test(text) && !Number.isSafeInteger(Number(text));

  host.parseJSON = text => {
    if (!/\d{16}/.test(text)) return parse(text);
    return parse(
      text.replace(token, t => (isLarge(t) ? `"${prefix}${t}"` : t)),
      (_, v) => (typeof v === "string" && v.startsWith(prefix) ? BigInt(v.slice(prefix.length)) : v),
    );
  };

  BigInt.prototype.toJSON = function () {
    return prefix + this;
  };
  JSON.stringify = (/** @type {any[]} */ ...args) => {
    const text = stringify(args[0], args[1], args[2]);
    return text?.includes(prefix) ? text.replace(prefixed, "$1") : text;
  };
};
