// Reads the document: matches, title, text and metadata. internal/web/content reads plain HTML by the same rules.

const UNREAD_ELEMENTS = new Set(["script", "style", "noscript", "template", "head", "iframe", "title"]);
const INLINE_ELEMENTS = new Set(
  "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr output q rb ruby s samp slot small span strike strong sub sup time tt u var wbr".split(" "),
);

const SURROUNDING_ELEMENTS = new Set(["nav", "header", "footer", "aside", "dialog"]);
const WORDLESS_ELEMENTS = new Set("audio button canvas embed form iframe input object select svg table textarea video".split(" "));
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
 * Knows what stands around a page's own text. An announcer is where a router repeats the title after a move.
 * @param {Element} element
 */
function isSurrounding(element) {
  if (SURROUNDING_ELEMENTS.has(element.localName) || SURROUNDING_ROLES.has(attributeOf(element, "role"))) return true;
  return attributeOf(element, "id").includes("-announcer") || attributeOf(element, "class").includes("-announcer");
}

/** Walks the tree as it is drawn. innerText would cost a layout, and plain HTML could not match it. */
function visibleTexts() {
  let text = "";
  let main = "";
  /** The height of the stack below the surrounding element that is being read, or -1. */
  let surroundedAt = -1;
  /** @type {(Node | null)[]} */
  const stack = [document.documentElement];
  while (stack.length) {
    if (stack.length <= surroundedAt) surroundedAt = -1;
    const node = stack.pop();
    if (!node || node instanceof Text) {
      const part = node ? node.data : " ";
      text += part;
      if (surroundedAt < 0) main += part;
    } else if (node instanceof Element && !UNREAD_ELEMENTS.has(node.localName)) {
      if (!INLINE_ELEMENTS.has(node.localName)) {
        text += " ";
        if (surroundedAt < 0) main += " ";
        stack.push(null);
      }
      if (surroundedAt < 0 && isSurrounding(node)) surroundedAt = stack.length;
      const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
      if (slotted.length) stack.push(...slotted.reverse());
      else for (let child = (shadowOf(node) ?? node).lastChild; child; child = child.previousSibling) stack.push(child);
    }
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

agent.mainText = () => ({ url: location.href, main: visibleTexts().main });

/** The address that the tab had when each script and stylesheet was first seen. An app keeps them when it moves on. @type {WeakMap<Element, string>} */
const firstSeenAt = new WeakMap();

agent.references = () => {
  /** @type {Record<"anchors" | "links" | "code" | "leftovers" | "outline", string[]>} */
  const found = { anchors: [], links: [], code: [], leftovers: [], outline: [] };
  /** @type {string[][]} */
  const images = [];
  const here = location.href;
  for (const root of allRoots()) {
    for (const element of root.querySelectorAll("*")) {
      const name = element instanceof HTMLFormElement ? "form" : element.localName;
      const id = attributeOf(element, "id");
      if (id) found.anchors.push(id);
      if (name === "a") {
        if (attributeOf(element, "name")) found.anchors.push(attributeOf(element, "name"));
        if (window !== top) found.links.push(attributeOf(element, "href"));
      } else if (name === "img" || name === "source") {
        for (const attribute of name === "img" ? ["src", "srcset", "data-src", "data-srcset"] : ["srcset", "data-srcset"]) {
          if (attributeOf(element, attribute)) images.push([attribute, attributeOf(element, attribute)]);
        }
      } else if (name === "script" || name === "link") {
        const address = name === "script" ? attributeOf(element, "src") : /(^|\s)stylesheet(\s|$)/i.test(attributeOf(element, "rel")) && attributeOf(element, "href");
        if (!firstSeenAt.has(element)) firstSeenAt.set(element, here);
        if (address) (firstSeenAt.get(element) === here ? found.code : found.leftovers).push(address);
      } else if (WORDLESS_ELEMENTS.has(name)) {
        found.outline.push(name === "input" ? "input:" + attributeOf(element, "type").toLowerCase() : name);
      }
    }
  }
  return { ...found, images, url: here, base: document.baseURI, encoding: document.characterSet };
};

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
  /** @type {number[]} */
  let parents = [];
  const read = selectNodes(plan, document, shadowOf, parents).map((node) => matchOf(node, attribute));
  let rows = read.filter((row) => row !== null);
  const count = rows.length;
  if (selection) {
    if (handedOver.selection !== selection) handedOver = { selection, values: new Set() };
    rows = rows.filter((row) => !handedOver.values.has(row[0]));
    for (const row of rows) handedOver.values.add(row[0]);
  }
  const given = new Set(parents.length > 0 ? rows : []);
  parents = parents.filter((_, i) => read[i] && given.has(read[i]));
  return { base: document.baseURI, encoding: document.characterSet, count, ...(count > most ? {} : { rows, parents }) };
};

/** @param {any} plan */
agent.has = (plan) => selectNodes(plan, document, shadowOf).some((node) => node !== "");

/** Leaves the tab as the next page would find a new one. */
agent.forget = () => {
  sessionStorage.clear();
  window.name = "";
};
