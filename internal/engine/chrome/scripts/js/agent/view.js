// Watches the document change, through shadow roots too.

const view = {
  /** Counts changes that a selector or the page's text could show. */
  changes: 0,
  linkChanges: 0,
  linksChangedAt: 0,
  linkCount: 0,
  linkHash: 0,
  titleWritten: false,
  hasShadows: false,
  /** Go has seen the source, which declares no shadow root. */
  declaresNoShadows: false,
  /** The app has been moved to another route. */
  hasMoved: false,
  /** The document has changed since the last sweep. */
  unswept: true,
  /** The document has changed since the last frame that the agent waited for. */
  undrawn: false,
  framesSinceProgress: 0,
  lastFrameAt: -1,
  /** @type {(Document | ShadowRoot)[]} */
  roots: [],
};

/** Closed roots that the HTML parser made, which Go finds and hands over. @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** @type {WeakSet<Node>} */
const watchedRoots = new WeakSet();
/** @type {WeakMap<Element, string>} */
const announcedImages = new WeakMap();

/** @param {Element} element */
function shadowOf(element) {
  const root = element.shadowRoot;
  return root instanceof ShadowRoot ? root : (closedRoots.get(element) ?? null);
}

/** @param {ShadowRoot} root */
agent.adoptRoot = (root) => {
  closedRoots.set(root.host, root);
  view.hasShadows = view.unswept = true;
};

/** @param {MutationRecord} record */
function onlyText(record) {
  if (record.type === "attributes") return false;
  return [...record.addedNodes, ...record.removedNodes].every((node) => node.nodeType === Node.TEXT_NODE);
}

/** @param {MutationRecord} record */
function writesTitle({ target, addedNodes }) {
  if (target === document.head) return [...addedNodes].some((node) => node.nodeName === "TITLE");
  return target.nodeName === "TITLE" || target.parentNode?.nodeName === "TITLE";
}

/** Speculation rules fetch pages on a guess. Putting their script in its place anew drops those that have been read. */
function disarmSpeculation() {
  for (const script of document.querySelectorAll("script[type=speculationrules i]")) {
    script.setAttribute("type", "disabled-speculationrules");
    script.parentNode?.insertBefore(script, script.nextSibling);
  }
}

const watcher = new MutationObserver((records) => {
  // Animations change styles, and clocks change text, for ever.
  if (records.every((record) => record.attributeName === "style" || (ledger.ticking && onlyText(record)))) return;
  disarmSpeculation();
  view.titleWritten ||= view.hasMoved && records.some(writesTitle);
  view.changes++;
  view.unswept = view.undrawn = true;
  stir();
});

/** @param {Document | ShadowRoot} root */
function watch(root) {
  if (watchedRoots.has(root)) return;
  watchedRoots.add(root);
  watcher.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  view.changes++;
}
watch(document);
// A new address is a change too, though nothing else may show it.
window.navigation?.addEventListener("currententrychange", () => view.changes++);

/** Looking for shadow roots means touching every element, which on a long page costs as much as parsing it. */
function mayHaveShadows() {
  return view.hasShadows || !view.declaresNoShadows;
}

/** Returns the document and every shadow root in it. */
function allRoots() {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const root of mayHaveShadows() ? roots : []) {
    for (const element of root.querySelectorAll("*")) {
      const shadow = shadowOf(element);
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
}

/** @param {string} css */
function deepAll(css, roots = view.roots) {
  return roots.flatMap((root) => [...root.querySelectorAll(css)]);
}

/** A transition needs a style to start from, which a tab that is not drawn has had no frame to work out. */
function catchUpOnStyles() {
  if (document.hidden) document.getAnimations();
}

function countFrame() {
  const now = Number(document.timeline.currentTime);
  if (now !== view.lastFrameAt) view.framesSinceProgress++;
  view.lastFrameAt = now;
}

/** Takes stock after changes, and sets off what a visitor's browser would: lazy frames and images' load events. */
function sweep() {
  if (!view.unswept) return;
  view.unswept = false;
  view.roots = view.hasShadows || !document.querySelector("a[href]") ? allRoots() : [document];
  view.roots.forEach(watch);

  const links = deepAll("a[href]");
  const hash = links.reduce((sum, link) => hashOf(link.getAttribute("href") ?? "", sum), 0);
  if (hash !== view.linkHash || links.length !== view.linkCount) {
    Object.assign(view, { linkHash: hash, linkCount: links.length, linksChangedAt: performance.now(), framesSinceProgress: 0 });
    view.linkChanges++;
  }
  for (const frame of deepAll("iframe[loading=lazy i]")) frame.setAttribute("loading", "eager");
  if (config.images) return;
  for (const image of deepAll("img[src]")) {
    const source = image.getAttribute("src") ?? "";
    if (announcedImages.get(image) === source) continue;
    announcedImages.set(image, source);
    image.dispatchEvent(new Event("load"));
  }
}
