// Moves a loaded app to another route, and gathers the evidence that it went there.

/** What the document showed before the move. */
let beforeMove = { title: "", look: 0, links: /** @type {Map<Element, string | null>} */ (new Map()) };

function lookOfPage() {
  sweep();
  return view.roots.reduce((hash, root) => hashOf((root instanceof Document ? root.body : root)?.textContent ?? "", hash), view.linkHash);
}

/** @param {string} url */
function goThroughHistory(url) {
  const oldURL = location.href;
  // Some routers ignore an entry whose state is null.
  history.replaceState({}, "", url);
  dispatchEvent(new PopStateEvent("popstate", { state: {} }));
  if (new URL(oldURL).hash !== location.hash) dispatchEvent(new HashChangeEvent("hashchange", { oldURL, newURL: url }));
}

/**
 * Serves routers that ignore history entries not of their making, and catch clicks on any link, as SvelteKit's does.
 * @param {string} url
 */
function goByClick(url) {
  const link = Object.assign(document.createElement("a"), { href: url });
  // This listener comes last, and keeps a click that the app has passed over from loading a document.
  const cancel = (/** @type {Event} */ event) => event.preventDefault();
  addEventListener("click", cancel);
  (document.querySelector("a[href]")?.parentElement ?? document.body).append(link);
  link.click();
  link.remove();
  removeEventListener("click", cancel);
}

/** @type {Record<string, (url: string) => void>} */
const MOVERS = {
  history: goThroughHistory,
  click: goByClick,
  // Next loads the page anew on a history entry that it did not write. Its router is in the page's own world.
  next: (url) => performance.dispatchEvent(new CustomEvent(config.channel + "next", { detail: url })),
};

/**
 * @param {string} url
 * @param {string} mover
 */
agent.move = (url, mover) => {
  beforeMove = { title: document.title, look: lookOfPage(), links: new Map(deepAll("a[href]").map((link) => [link, link.getAttribute("href")])) };
  freshAccount();
  ledger.flags.clear();
  ledger.inputs.clear();
  ledger.shapes.clear();
  view.hasMoved = true;
  view.titleWritten = false;
  MOVERS[mover](url);
};

/**
 * Names an element's place by its ancestors' tags and ids, with numbers left out.
 * @param {Element} element
 */
function placeOf(element) {
  let place = "";
  for (let node = /** @type {Element | null} */ (element); node; node = node.parentElement) {
    place += `${node.localName}#${node.getAttribute("id") ?? ""}<`;
  }
  return place.replace(/\d+/g, "");
}

agent.moved = () => {
  const redrew = lookOfPage() !== beforeMove.look;
  // Links that outlived the move are the app's frame, or else left over from the last route.
  const survivors = deepAll("a[href]").filter((link) => beforeMove.links.get(link) === link.getAttribute("href"));
  const addressesOf = (/** @type {Element[]} */ elements) => [...new Set(elements.map((link) => link.getAttribute("href") ?? link.getAttribute("src")))];
  return {
    redrew,
    retitled: view.titleWritten || document.title !== beforeMove.title,
    inputs: [...ledger.inputs],
    shapes: [...ledger.shapes],
    links: addressesOf(deepAll("a[href], iframe[src]")),
    keptLinks: addressesOf(survivors),
    survivors: [...new Set(survivors.map(placeOf))],
  };
};
