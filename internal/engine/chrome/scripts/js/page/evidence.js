// What a crawl's shortcuts are judged by: the selectors that scripts look up, and the shapes of the data that they read.

/** Bounds what one document reports, and the values of one answer that are looked at. */
const MOST_LOOKUPS = 300, MOST_VALUES = 2000;

function hookLookups() {
  /** @type {Record<string, boolean>} */
  const seen = Object.create(null);
  let count = 0;
  /** @type {(toCSS: (argument: string) => string) => Wrapper} */
  const noting = (toCSS) => (native, self, args) => {
    const css = typeof args[0] === "string" ? toCSS(args[0]) : "";
    if (css && !seen[css] && count++ < MOST_LOOKUPS) (seen[css] = true), tell("lookup", "", "", css);
    return apply(native, self, args);
  };
  const escape = CSS.escape;
  for (const owner of [Document.prototype, Element.prototype]) {
    for (const name of ["querySelector", "querySelectorAll", "getElementsByTagName"]) wrap(owner, name, noting((css) => css));
    wrap(owner, "getElementsByClassName", noting((names) => names.trim().split(/\s+/).map((name) => "." + escape(name)).join("")));
  }
  wrap(Document.prototype, "getElementById", noting((id) => "#" + escape(id)));
  wrap(Document.prototype, "getElementsByName", noting((name) => `[name="${escape(name)}"]`));
}

/**
 * Tells the agent which sets of keys, with which kinds of value, the objects in some data have.
 * @template T
 * @param {T} data
 */
function noteShapes(data) {
  try {
    const shapes = new Set();
    const values = [/** @type {any} */ (data)];
    for (let i = 0; i < values.length && i < MOST_VALUES; i++) {
      const value = values[i];
      if (!value || typeof value !== "object") continue;
      const entries = Object.entries(value).slice(0, MOST_VALUES);
      for (const [, inner] of entries) values.push(inner);
      if (Array.isArray(value)) continue;
      // A flag that is set, or a list that is empty, may be what a view goes by.
      const kinds = entries.map(([key, inner]) => `${key.replace(/\d+/g, "")}:${!inner || inner === true ? inner : inner.length === 0 ? "[]" : typeof inner}`);
      shapes.add([...new Set(kinds)].sort().join());
    }
    for (const shape of shapes) tell("shape", "", "", shape);
  } catch {
    // The page has broken a built-in, and must not be seen to throw for it.
  }
  return data;
}

function hookShapes() {
  wrap(Response.prototype, "json", (native, self, args) => apply(nativeThen, apply(native, self, args), [noteShapes]));
  wrap(JSON, "parse", (native, self, args) => noteShapes(apply(native, self, args)));
  wrapAccessor(XMLHttpRequest.prototype, "response", "get", (native, self, args) =>
    self.responseType === "json" ? noteShapes(apply(native, self, args)) : apply(native, self, args));
}

/** Reports the answers that the page reads. A request whose answer it ignores is a beacon. */
function hookInputs() {
  wrapAccessor(Response.prototype, "body", "get", (native, self, args) => (tell("input", "", "", self.url), apply(native, self, args)));
  for (const name of ["response", "responseText", "responseXML"]) {
    wrapAccessor(XMLHttpRequest.prototype, name, "get", (native, self, args) => (tell("input", "", "", self.responseURL), apply(native, self, args)));
  }
}

function hookErrors() {
  const threw = () => tell("flag", "threw");
  listen(window, "error", threw);
  listen(window, "unhandledrejection", threw);
  // Frameworks catch what a view throws, and log it.
  wrap(console, "error", (native, self, args) => {
    for (let i = 0; i < args.length; i++) if (args[i] instanceof NativeError) threw();
    return apply(native, self, args);
  });
}

function hookEvidence() {
  hookLookups();
  hookShapes();
  hookInputs();
  hookErrors();
}
