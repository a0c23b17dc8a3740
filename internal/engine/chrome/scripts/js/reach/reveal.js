// Draws out what agent/unread.js finds. Go waits for the page after each step.

/** @type {{element: Element, textLength: number, left: number, top: number} | null} */
let lastVisit = null;

function pageTextLength() {
  return document.documentElement.textContent?.length ?? 0;
}

/** How often each kind of placeholder has come back after it drew something, as the end of a feed does. */
const comebacks = { count: 0, seen: new WeakSet(), known: /** @type {Set<Element> | null} */ (null) };

/**
 * Scrolls to the next placeholder, or back to where the page was if there is none.
 * @param {number} mostComebacks
 * @returns {"moved" | "done" | "endless"}
 */
agent.visitPlaceholder = (mostComebacks) => {
  freshAccount();
  const { left, top } = lastVisit ?? { left: scrollX, top: scrollY };
  if (lastVisit && lastVisit.textLength === pageTextLength()) barrenPlaceholders.add(lastVisit.element);
  const waiting = placeholders().sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top);
  comebacks.known ??= new Set(waiting);
  const isRepeat = (/** @type {Element} */ element) => comebacks.seen.has(element) || !comebacks.known?.has(element);
  const element = waiting.find((other) => comebacks.count < mostComebacks || !isRepeat(other));
  if (!element) {
    scrollTo({ left, top, behavior: "instant" });
    return waiting.length ? "endless" : "done";
  }
  if (isRepeat(element)) comebacks.count++;
  comebacks.seen.add(element);
  lastVisit = { element, textLength: pageTextLength(), left, top };
  element.scrollIntoView({ block: "center", behavior: "instant" });
  awaitFrame();
  return "moved";
};

/** @param {Element} tab */
function tabName(tab) {
  return `${deepAll("[role=tablist]").indexOf(stripOf(tab))} ${labelOf(tab).toWellFormed()}`;
}

/** @param {string} name */
function findTab(name) {
  return deepAll("[role=tab]").find((tab) => tabName(tab) === name);
}

/** The page's text before any tab was pressed. */
let textBeforeTabs = "";

/** Returns the names of the tabs to press, and of those that are selected beside them. */
agent.undrawnTabs = () => {
  sweep();
  textBeforeTabs = document.documentElement.textContent ?? "";
  const undrawn = deepAll("[role=tab]").filter(isUndrawnTab);
  const selected = [...new Set(undrawn.map(stripOf))].flatMap((strip) => [...strip.querySelectorAll("[role=tab][aria-selected=true]")]);
  return { undrawn: undrawn.map(tabName), selected: selected.map(tabName) };
};

/**
 * Offers a tab to Go's mouse, and reports whether it is still there.
 * @param {string} name
 */
agent.offerTab = (name) => {
  const tab = findTab(name);
  offered = new Map(tab ? [[name, tab]] : []);
  return !!tab;
};

/**
 * Keeps what a pressed tab has drawn, for the page's tree, and reports whether there was anything.
 * @param {string} name
 * @param {any} content the plan of a selector, or null
 * @param {any} without the same
 */
agent.keepPanel = (name, content, without) => {
  const tab = findTab(name);
  const panel = tab && shownPanel(stripOf(tab), tab);
  if (!tab || !panel || !hasContent(panel)) return false;
  const text = panel.textContent ?? "";
  if (!text.trim() || !textBeforeTabs.includes(text)) {
    const tokens = ["<p", "<b", "'" + (tab.textContent ?? ""), ">", ">", ...treeTokens(panel, content, without, new Map())];
    keptPanels.push({ strip: deepAll("[role=tablist]").indexOf(stripOf(tab)), text, tokens });
  }
  return true;
};
