// Picks the element to click, and clears the way to it. Go sends the mouse events.

/** @param {Element} element */
function canBeClicked(element) {
  if (!element.isConnected || element.closest(":disabled, [aria-disabled=true], .disabled, [inert]")) return false;
  const box = element.getBoundingClientRect();
  return box.width > 0 && box.height > 0 && element.checkVisibility({ visibilityProperty: true });
}

/**
 * Names an element in a way that outlasts a redraw or a reload.
 * @param {Element} element
 */
function signatureOf(element) {
  return `${placeOf(element)} ${labelOf(element)}`;
}

/** @param {Element} element */
function labelOf(element) {
  const parts = [element.textContent, ...["aria-label", "title", "value", "alt"].map((name) => element.getAttribute(name))];
  return parts.join(" ").replace(/\s+/g, " ").trim().slice(0, 200);
}

/**
 * Gives each element a name of its own, by numbering those that look alike.
 * @param {Element[]} elements
 */
function named(elements) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return new Map(elements.map((element) => {
    const signature = signatureOf(element);
    counts.set(signature, (counts.get(signature) ?? 0) + 1);
    return [`${hashOf(signature)}.${counts.get(signature)} ${labelOf(element).toWellFormed()}`, element];
  }));
}

/** The elements on offer, by name. @type {Map<string, Element>} */
let offered = new Map();

/**
 * Returns the names of the selector's elements that can be clicked now.
 * @param {any} plan
 */
agent.clickable = (plan) => {
  const elements = selectNodes(plan, document, shadowOf).map((node) => (node instanceof Text ? node.parentElement : node));
  offered = named(elements.filter((node) => node instanceof Element).filter(canBeClicked));
  return [...offered.keys()];
};

/** @type {(() => void)[]} */
let overlayRestorers = [];

/**
 * Lets the mouse through whatever covers the point, such as a cookie banner.
 * @param {Element} element
 * @param {number} x
 * @param {number} y
 */
function uncover(element, x, y) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  for (const cover of root.elementsFromPoint(x, y)) {
    if (element.contains(cover)) return true;
    if (cover.contains(element) || !(cover instanceof HTMLElement)) break;
    const { cssText } = cover.style;
    overlayRestorers.push(() => (cover.style.cssText = cssText));
    cover.style.setProperty("pointer-events", "none", "important");
  }
  return false;
}

/**
 * Brings an offered element under the mouse. Returns it, or null if no mouse could hit it.
 * @param {string} name
 */
agent.aim = (name) => {
  const element = offered.get(name);
  if (!element?.isConnected) return null;
  freshAccount();
  element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const box = element.getClientRects()[0];
  return box && uncover(element, box.x + box.width / 2, box.y + box.height / 2) ? element : null;
};

/**
 * Clicks by script, for an element that no mouse could hit.
 * @param {string} name
 */
agent.press = (name) => {
  offered.get(name)?.dispatchEvent(new MouseEvent("click", { bubbles: true, composed: true, cancelable: true }));
};

agent.clicked = () => {
  overlayRestorers.forEach((restore) => restore());
  overlayRestorers = [];
};

agent.look = () => ({ hash: lookOfPage(), length: visibleText().length, pictures: hashOf([...document.images].map(({ src }) => src).join()) });
