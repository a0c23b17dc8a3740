// Writes the document out as it is drawn, for its Markdown. internal/page/markdown reads the tokens and the marks.

/** Elements whose content is no text for a reader. */
const CHILDLESS_ELEMENTS = new Set(["script", "style", "template", "svg", "canvas", "object", "audio", "video", "select", "textarea", "noscript", "iframe", "frame"]);

/** The ids of the frames that elements hold, which Go hands over. @type {WeakMap<Element, string>} */
const heldFrames = new WeakMap();

/**
 * @param {Element} element
 * @param {string} id
 */
agent.holdsFrame = (element, id) => {
  heldFrames.set(element, id);
};

/**
 * Returns the nodes that are drawn in an element's place or inside it. A form's controls hide its properties, so they are read from the prototype.
 * @param {Element} element
 * @returns {ArrayLike<Node>}
 */
function drawnChildren(element) {
  if (element instanceof HTMLFormElement) return Reflect.get(Node.prototype, "childNodes", element);
  if (element instanceof HTMLHeadElement) return element.querySelectorAll('title, script[type="application/ld+json"]');
  const isData = element instanceof HTMLScriptElement && element.type === "application/ld+json";
  return CHILDLESS_ELEMENTS.has(element.localName) && !isData ? [] : (shadowOf(element) ?? element).childNodes;
}

/**
 * Knows text that is kept for screen readers alone, such as a router's note of the new title. A formula's source is kept that way too, and is wanted.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isClippedAway(element, style) {
  const clipped = /^rect\(([01]px,? ?){4}\)$/.test(style.getPropertyValue("clip")) || /^inset\((50|100)%\)$/.test(style.clipPath);
  return clipped && !Element.prototype.querySelector.call(element, "math");
}

/**
 * @param {any} content the plan of a selector, or null
 * @param {any} without the same
 */
agent.tree = (content, without) => {
  const [chosen, dropped] = [content, without].map((plan) => new Set(plan ? selectNodes(plan, document, shadowOf) : []));
  /** @type {string[]} */
  const tokens = [];
  /** Each node with whether it has inherited being invisible. Null ends an element. @type {([Node | null, boolean] | null)[]} */
  const stack = [[document.documentElement, false]];
  /** @type {(nodes: ArrayLike<Node>, invisible: boolean) => void} */
  const queue = (nodes, invisible) => {
    for (let i = nodes.length - 1; i >= 0; i--) stack.push([nodes[i], invisible]);
  };
  while (stack.length) {
    const next = stack.pop();
    if (!next) {
      tokens.push(">");
      continue;
    }
    const [node, inherited] = next;
    if (node instanceof Text) tokens.push("'" + node.data);
    if (!(node instanceof Element)) continue;
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    if (slotted.length) {
      queue(slotted, inherited);
      continue;
    }
    const isForm = node instanceof HTMLFormElement;
    tokens.push("<" + (isForm ? "form" : node.localName));
    for (const name of Element.prototype.getAttributeNames.call(node)) {
      if (!name.startsWith("data-yoink-")) tokens.push(`=${name} ${Element.prototype.getAttribute.call(node, name)}`);
    }
    const style = getComputedStyle(node);
    const { display, visibility, position } = style;
    const invisible = visibility === "hidden" || visibility === "collapse";
    if (display === "none" || (invisible && !inherited) || (position === "absolute" && isClippedAway(node, style))) tokens.push("=data-yoink-hidden ");
    if (position === "fixed") tokens.push("=data-yoink-overlay ");
    if (chosen.has(node)) tokens.push("=data-yoink-content ");
    if (dropped.has(node)) tokens.push("=data-yoink-without ");
    if (heldFrames.has(node)) tokens.push("#" + heldFrames.get(node));
    stack.push(null);
    queue(drawnChildren(node), invisible);
  }
  return { base: document.baseURI, tokens };
};
