// Finds the content that a page draws only when a reader scrolls to it or presses its tab. reach/reveal.js draws it out.

/** A placeholder has less text than this. */
const LONGEST_PLACEHOLDER = 80;
const AROUND_THE_CONTENT = "nav, aside, dialog, body > header, body > footer, [role=navigation], [role=banner], [role=contentinfo]";
const MARKED_AS_WAITING = "[aria-busy=true], [hx-trigger*=revealed], div[data-src]:empty, section[data-src]:empty";
const MEDIA = "img, picture, video, iframe, canvas, a, h1, h2, h3, h4, h5, h6, pre, code, input, button";

/** The elements that the page's intersection observers watch. @type {Set<Element>} */
const watchedElements = new Set();
window.addEventListener(config.channel + "watched", (event) => {
  const [element] = event.composedPath();
  if (element instanceof Element) watchedElements.add(element);
}, true);

/** The placeholders that have been in view, and drew nothing. @type {WeakSet<Element>} */
const barrenPlaceholders = new WeakSet();

/** @param {Element} element */
function isOutOfView(element) {
  const box = element.getBoundingClientRect();
  return element.getClientRects().length > 0 && box.top >= innerHeight && box.left < innerWidth;
}

/** Returns the nearly empty elements below the fold that wait for something. */
function placeholders() {
  const waiting = [...watchedElements, ...deepAll(MARKED_AS_WAITING)];
  return [...new Set(waiting)].filter((element) => {
    if (!element.isConnected || barrenPlaceholders.has(element) || element.matches(MEDIA) ||
      element.closest(AROUND_THE_CONTENT)) return false;
    const isBusy = element.getAttribute("aria-busy") === "true";
    const isEmpty = (element.textContent ?? "").trim().length < LONGEST_PLACEHOLDER &&
      !element.querySelector("img, video, iframe, a[href]");
    return (isBusy || isEmpty) && isOutOfView(element);
  });
}

/** @param {Element} tab */
function stripOf(tab) {
  return tab.closest("[role=tablist]") ?? tab.parentElement ?? tab;
}

/**
 * Returns the panels that stand nearest to a strip of tabs, without those of tabs inside them.
 * @param {Element} strip
 */
function panelsNear(strip) {
  for (let box = strip.parentElement; box && !box.matches("[role=tabpanel]"); box = box.parentElement) {
    const level = strip.closest("[role=tabpanel]");
    const panels = [...box.querySelectorAll("[role=tabpanel]")]
      .filter((panel) => panel.parentElement?.closest("[role=tabpanel]") === level);
    if (panels.length) return panels;
    if (box.querySelectorAll("[role=tablist]").length > 1) break;
  }
  return [];
}

/** @param {Element} tab */
function ownPanel(tab) {
  const root = /** @type {Document | ShadowRoot} */ (tab.getRootNode());
  return root.getElementById(tab.getAttribute("aria-controls") ?? "");
}

/** @param {Element} panel */
function hasContent(panel) {
  return !!panel.textContent?.trim() || !!panel.querySelector("img, iframe") || !!shadowOf(panel);
}

/**
 * A tab that is a link to another address leads to another page.
 * @param {Element} tab
 */
function isUndrawnTab(tab) {
  if (tab.getAttribute("aria-selected") === "true" || tab.closest(`${AROUND_THE_CONTENT}, :disabled, [aria-disabled=true]`)) return false;
  const link = tab.closest("a[href]") ?? tab.querySelector("a[href]");
  if (!/^(#(?![/!])|javascript:|$)/.test(link?.getAttribute("href") ?? "") || !tab.checkVisibility()) return false;
  const tabs = [...stripOf(tab).querySelectorAll("[role=tab]")];
  const panel = ownPanel(tab);
  if (panel) return !hasContent(panel) || tabs.some((other) => other !== tab && ownPanel(other) === panel);
  return panelsNear(stripOf(tab)).filter(hasContent).length < tabs.length;
}

function hasUnread() {
  return placeholders().length > 0 || deepAll("[role=tab]").some(isUndrawnTab);
}
