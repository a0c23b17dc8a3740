// For exploring: which elements listen for clicks, and where the page tries to go.

let exploring = false;

/** @param {unknown} url */
function attempt(url) {
  if (url) tell("attempt", "", "", `${url}`);
}

/**
 * Stands in for a popup, since a page may open one first and give it an address later.
 * @param {unknown} url
 */
function decoyWindow(url) {
  attempt(url);
  const place = { assign: attempt, replace: attempt, set href(/** @type {unknown} */ to) { attempt(to); } };
  return { focus() {}, close() {}, get location() { return place; }, set location(/** @type {unknown} */ to) { attempt(to); } };
}

function hookClicks() {
  const listening = weakTable();
  /** @type {Record<string, boolean>} */
  const presses = { click: true, mousedown: true, mouseup: true, pointerdown: true, pointerup: true };
  wrap(EventTarget.prototype, "addEventListener", (native, self, args) => {
    if (self && presses[args[0]] === true) listening.set(self, true);
    return apply(native, self, args);
  });
  for (const name of ["pushState", "replaceState"]) {
    wrap(History.prototype, name, (native, self, args) => (exploring && attempt(args[2]), apply(native, self, args)));
  }
  // submit() fires no event that the agent could cancel, and its target may be a window that nothing guards.
  wrap(HTMLFormElement.prototype, "submit", (native, form, args) => {
    if (exploring) form.target = "_self";
    return apply(native, form, args);
  });
  wrap(HTMLElement.prototype, "click", (native, self, args) =>
    exploring && self.localName === "a" && !self.isConnected ? attempt(self.href) : apply(native, self, args));

  obey("explore", () => (exploring = true));
  // The agent asks about one element at a time, and a cancelled event means yes. React marks its elements with onclick.
  apply(nativeListen, window, [config.channel + "listens", (/** @type {Event} */ event) => {
    const element = /** @type {HTMLElement} */ (event.composedPath()[0]);
    if (listening.get(element) || element.onclick || element.onmousedown) event.preventDefault();
  }, true]);
}
