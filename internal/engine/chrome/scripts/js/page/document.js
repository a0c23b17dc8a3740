// What the page does to its document and window: shadow roots, images, storage and popups.

/** Makes closed roots open to the agent, while the page still sees them as closed. */
function hookShadowRoots() {
  const closed = weakTable();
  wrap(Element.prototype, "attachShadow", (native, host, args) => {
    let root;
    if (args[0]?.mode === "closed") {
      try {
        root = apply(native, host, [{ ...args[0], mode: "open" }]);
        closed.set(root, true);
      } catch {
        // A declarative root can be attached again only in its own mode.
      }
    }
    root ??= apply(native, host, args);
    tell("shadow");
    return root;
  });
  // These parse HTML in which roots may be declared.
  /** @type {Wrapper} */
  const parsing = (native, self, args) => (tell("shadow"), apply(native, self, args));
  for (const name of ["setHTML", "setHTMLUnsafe"]) wrap(Element.prototype, name, parsing);
  for (const name of ["parseHTML", "parseHTMLUnsafe"]) wrap(Document, name, parsing);
  for (const name of ["write", "writeln"]) wrap(Document.prototype, name, parsing);
  wrapAccessor(Element.prototype, "shadowRoot", "get", (native, self, args) => {
    const root = apply(native, self, args);
    return root && closed.get(root) ? null : root;
  });
  wrapAccessor(ShadowRoot.prototype, "mode", "get", (native, self, args) => (closed.get(self) ? "closed" : apply(native, self, args)));
}

/** Images are not fetched, so a page that preloads one is told that it came. The agent does so for those in the document. */
function hookImages() {
  /** @type {HTMLImageElement[]} */
  let asked = [];
  function announce() {
    const images = asked;
    asked = [];
    for (let i = 0; i < images.length; i++) if (!images[i].isConnected) apply(nativeDispatch, images[i], [new NativeCustomEvent("load")]);
  }
  wrapAccessor(HTMLImageElement.prototype, "src", "set", (native, image, args) => {
    apply(native, image, args);
    if (asked.length === 0) nativeSetTimeout(announce);
    asked[asked.length] = image;
  });
  wrap(HTMLImageElement.prototype, "decode", async () => {});
}

function hookStorage() {
  /** @type {(flag: string) => Wrapper} */
  const flagging = (flag) => (native, self, args) => (tell("flag", flag), apply(native, self, args));
  wrapAccessor(Document.prototype, "cookie", "set", flagging("cookies"));
  wrapAccessor(window, "cookieStore", "get", flagging("cookies"));
  wrapAccessor(window, "name", "set", flagging("named"));
}


/** The tab may be minimized to save drawing it, and a page that knew would put its work off. */
function hookVisibility() {
  for (const name of ["visibilityState", "webkitVisibilityState"]) wrapAccessor(Document.prototype, name, "get", () => "visible");
  for (const name of ["hidden", "webkitHidden"]) wrapAccessor(Document.prototype, name, "get", () => false);
  apply(nativeListen, window, ["visibilitychange", (/** @type {Event} */ event) => event.isTrusted && event.stopImmediatePropagation(), true]);
}

function hookPopups() {
  wrap(window, "open", (native, self, args) => {
    const target = `${args[1] ?? ""}`;
    const inPlace = target === "_self" || target === "_top" || target === "_parent" || /** @type {any} */ (window)[target]?.window;
    if (inPlace) return apply(native, self, args);
    return config.explore && exploring ? decoyWindow(args[0]) : null;
  });
}
