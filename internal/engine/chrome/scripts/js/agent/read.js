// Reads the document: matches, title, text and metadata. internal/web/content reads plain HTML by the same rules.

const UNREAD_ELEMENTS = new Set(["script", "style", "noscript", "template", "head", "iframe", "title"]);
const INLINE_ELEMENTS = new Set(
  "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr output q rb ruby s samp slot small span strike strong sub sup time tt u var wbr".split(" "),
);

const SURROUNDING_ELEMENTS = new Set(["nav", "header", "footer", "aside", "dialog"]);
const SURROUNDING_ROLES = new Set(["navigation", "banner", "contentinfo", "complementary", "dialog", "alertdialog"]);

/**
 * A form's controls hide its properties, so this reads from the prototype.
 * @param {Element} element
 * @param {string} name
 */
function attributeOf(element, name) {
  return Element.prototype.getAttribute.call(element, name) ?? "";
}

/**
 * Knows what stands around a page's own text.
 * @param {Element} element
 */
function isSurrounding(element) {
  if (SURROUNDING_ELEMENTS.has(element.localName) || SURROUNDING_ROLES.has(attributeOf(element, "role"))) return true;
  return isAnnouncer(element);
}

/**
 * An announcer is where a router repeats the title after a move.
 * @param {Element} element
 */
function isAnnouncer(element) {
  return attributeOf(element, "id").includes("-announcer") || attributeOf(element, "class").includes("-announcer");
}

const MAY_SURROUND = `${[...SURROUNDING_ELEMENTS]}, [role], [id*="-announcer"], [class*="-announcer"]`;

/** Matches each element at which the text is more than that of its children, run together. */
const BREAKS_TEXT = `:not(${[...INLINE_ELEMENTS]}), ${MAY_SURROUND}`;

/** Returns the elements that have such an element in them. The text of any other is one call away. */
function holdersOfBreaks() {
  /** @type {Set<Node>} */
  const holders = new Set();
  for (const element of selectQueryTree(document, BREAKS_TEXT)) {
    for (let above = selectDOM.parent(element); above && !holders.has(above); above = selectDOM.parent(above)) holders.add(above);
  }
  return holders;
}

/** Walks the tree as it is drawn. innerText would cost a layout, and plain HTML could not match it. */
function visibleTexts() {
  let text = "";
  let main = "";
  /** The height of the stack below the surrounding element that is being read, or -1. */
  let surroundedAt = -1;
  const holders = mayHaveShadows() ? null : holdersOfBreaks();
  const surroundings = holders && new Set(selectQueryTree(document, MAY_SURROUND).filter(isSurrounding));
  /** @type {(Node | string | null)[]} */
  const stack = [document.documentElement];
  while (stack.length) {
    if (stack.length <= surroundedAt) surroundedAt = -1;
    const node = stack.pop();
    if (!node || typeof node === "string" || node instanceof Text) {
      const part = node instanceof Text ? node.data : (node ?? " ");
      text += part;
      if (surroundedAt < 0) main += part;
      continue;
    }
    const name = node instanceof Element ? selectDOM.name(node) : "";
    if (!(node instanceof Element) || UNREAD_ELEMENTS.has(name) || (view.hasMoved && isAnnouncer(node))) continue;
    if (!INLINE_ELEMENTS.has(name)) {
      text += " ";
      if (surroundedAt < 0) main += " ";
      stack.push(null);
    }
    if (surroundedAt < 0 && (surroundings?.has(node) ?? isSurrounding(node))) surroundedAt = stack.length;
    const slotted = name === "slot" && node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    if (holders && !holders.has(node)) stack.push(selectDOM.text(node));
    else if (slotted.length) stack.push(...slotted.reverse());
    else for (let child = selectDOM.last((holders ? null : shadowOf(node)) ?? node); child; child = selectDOM.previous(child)) stack.push(child);
  }
  return { text: text.replace(/\s+/g, " ").trim(), main: main.replace(/\s+/g, " ").trim() };
}

function visibleText() {
  return visibleTexts().text;
}

agent.content = () => ({
  title: document.title,
  ...visibleTexts(),
  canonical: document.querySelector('link[rel~="canonical" i][href]')?.getAttribute("href") ?? "",
  base: document.querySelector("base[href]")?.getAttribute("href") ?? "",
  meta: [...document.querySelectorAll("meta[content]")].map((meta) => [
    meta.getAttribute("name") || meta.getAttribute("property") || "",
    meta.getAttribute("content"),
  ]),
});

agent.encoding = () => document.characterSet;

agent.mainText = () => ({ url: location.href, main: visibleTexts().main });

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
 * @param {boolean} withItems whether to say which item of a list holds each match
 */
agent.matches = (plan, attribute, selection, most, withItems) => {
  /** @type {number[]} */
  let parents = [];
  const nodes = selectNodes(plan, document, mayHaveShadows() ? shadowOf : null, parents);
  const read = nodes.map((node) => matchOf(node, attribute));
  const items = withItems ? itemKeys(nodes.filter((_, i) => read[i] !== null)) : [];
  let rows = read.filter((row) => row !== null);
  const count = rows.length;
  if (selection) {
    if (handedOver.selection !== selection) handedOver = { selection, values: new Set() };
    rows = rows.filter((row) => !handedOver.values.has(row[0]));
    for (const row of rows) handedOver.values.add(row[0]);
  }
  const given = new Set(parents.length > 0 ? rows : []);
  parents = parents.filter((_, i) => read[i] && given.has(read[i]));
  return { base: document.baseURI, encoding: document.characterSet, count, ...(count > most ? {} : { rows, parents, items }) };
};

/** @param {any} plan */
agent.has = (plan) => selectNodes(plan, document, shadowOf).some((node) => node !== "");

/** A window's name would outlast its page. */
agent.forget = () => {
  window.name = "";
};
