// Reads the document: matches, title, text and metadata. internal/web/content reads plain HTML by the same rules.

const UNREAD_ELEMENTS = new Set(["script", "style", "noscript", "template", "head", "iframe", "title"]);
const INLINE_ELEMENTS = new Set(
  "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr output q rb ruby s samp slot small span strike strong sub sup time tt u var wbr".split(" "),
);

/** Walks the tree as it is drawn. innerText would cost a layout, and plain HTML could not match it. */
function visibleText() {
  let text = "";
  /** @type {(Node | null)[]} */
  const stack = [document.documentElement];
  while (stack.length) {
    const node = stack.pop();
    if (!node) {
      text += " ";
    } else if (node instanceof Text) {
      text += node.data;
    } else if (node instanceof Element && !UNREAD_ELEMENTS.has(node.localName)) {
      if (!INLINE_ELEMENTS.has(node.localName)) {
        text += " ";
        stack.push(null);
      }
      const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
      if (slotted.length) stack.push(...slotted.reverse());
      else for (let child = (shadowOf(node) ?? node).lastChild; child; child = child.previousSibling) stack.push(child);
    }
  }
  return text.replace(/\s+/g, " ").trim();
}

agent.content = () => ({
  title: document.title,
  text: visibleText(),
  meta: [...document.querySelectorAll("meta[content]")].map((meta) => [
    meta.getAttribute("name") || meta.getAttribute("property") || "",
    meta.getAttribute("content"),
  ]),
});

/** Shadow roots come out as declarative shadow DOM. */
agent.html = () => {
  const root = document.documentElement;
  const shadowRoots = allRoots().filter((node) => node instanceof ShadowRoot);
  let html = root?.outerHTML ?? "";
  if (shadowRoots.length && root instanceof HTMLHtmlElement) {
    const startTag = /** @type {Element} */ (root.cloneNode()).outerHTML.slice(0, -"</html>".length);
    html = startTag + root.getHTML({ shadowRoots }) + "</html>";
  }
  return (document.doctype ? `<!DOCTYPE ${document.doctype.name}>` : "") + html;
};

/** The values that the current selection has handed over. */
let handedOver = { selection: 0, values: new Set() };

/**
 * @param {any} plan
 * @param {string} attribute
 * @param {number} selection if it is not 0, values given earlier under this number are left out
 * @param {number} most the limit on matches; with more, only their count is returned
 */
agent.matches = (plan, attribute, selection, most) => {
  let rows = selectNodes(plan, document, shadowOf).map((node) => matchOf(node, attribute)).filter((row) => row !== null);
  const count = rows.length;
  if (selection) {
    if (handedOver.selection !== selection) handedOver = { selection, values: new Set() };
    rows = rows.filter((row) => !handedOver.values.has(row[0]));
    for (const row of rows) handedOver.values.add(row[0]);
  }
  return { base: document.baseURI, encoding: document.characterSet, count, rows: count > most ? [] : rows };
};

/** @param {any} plan */
agent.has = (plan) => selectNodes(plan, document, shadowOf).some((node) => node !== "");

/** Leaves the tab as the next page would find a new one. */
agent.forget = () => {
  sessionStorage.clear();
  window.name = "";
};
