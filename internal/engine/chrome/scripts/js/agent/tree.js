// Writes the document out as it is drawn, for its Markdown. internal/page/markdown reads the tokens and the marks.

/** Elements whose content is no text for a reader. */
const CHILDLESS_ELEMENTS = new Set(["script", "style", "template", "canvas", "audio", "video", "select", "textarea", "iframe", "frame"]);

const READ_IN_HEAD = 'title, script[type="application/ld+json"], link[rel=canonical], meta[itemprop], ' +
  'meta:is([property^="og:"], [property^="product:"], [name^="og:"], [name^="product:"])';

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
 * Returns the nodes that are drawn in an element's place or inside it. A form's controls hide its properties,
   so they are read from the prototype.
 * @param {Element} element
 * @returns {ArrayLike<Node>}
 */
function drawnChildren(element) {
  if (element instanceof HTMLFormElement) return Reflect.get(Node.prototype, "childNodes", element);
  if (element instanceof HTMLHeadElement) return element.querySelectorAll(READ_IN_HEAD);
  if (element instanceof SVGSVGElement) return element.querySelectorAll(":scope > title, :scope > use, text, foreignObject");
  if (element instanceof HTMLMediaElement) return element.querySelectorAll(":scope > source");
  const isData = element instanceof HTMLScriptElement && /^(application\/ld\+json|math\/tex)/.test(element.type);
  return CHILDLESS_ELEMENTS.has(element.localName) && !isData ? [] : (shadowOf(element) ?? element).childNodes;
}

/**
 * Knows text that is kept for screen readers alone, such as a router's note of the new title. A formula's source is kept that way too,
   and is wanted.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isClippedAway(element, style) {
  const clipped = /^rect\(([01]px,? ?){4}\)$/.test(style.getPropertyValue("clip")) || /^inset\((50|100)%\)$/.test(style.clipPath);
  return clipped && !Element.prototype.querySelector.call(element, "math");
}

/**
 * Returns the words for the styles that have a meaning. internal/page/markdown/looks.go explains them.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {string} display
 * @param {string} position
 * @param {boolean} inRow whether the parent lays its children out side by side
 */
function lookOf(element, style, display, position, inRow) {
  const words = [];
  if (style.textDecorationLine.includes("line-through")) words.push("struck");
  if (/^(pre|break-spaces)/.test(style.whiteSpace)) words.push("lines", ...(/mono|courier/i.test(style.fontFamily) ? ["code"] : []));
  if (display === "inline" ? element.localName === "div" : /^table(-row|-cell)?$/.test(display)) words.push(display);
  if (/^(block|flex|grid)$/.test(display)) words.push(inRow || style.float !== "none" || position === "absolute" ? "apart" : "line");
  else if (display === "table-cell" || (/^inline-/.test(display) && hasRoomBeside(element))) words.push("apart");
  if (display === "inline") words.push(...scriptOf(element, style, position));
  if (element.localName === "ol" && /^(lower|upper)-(alpha|latin|roman)$/.test(style.listStyleType)) words.push(style.listStyleType);
  return words.join(" ");
}

/**
 * Knows an exponent or an index that only its style makes one.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {string} position
 */
function scriptOf(element, style, position) {
  const align = style.verticalAlign;
  if (align === "super" || align === "sub") return [align];
  if (position !== "relative" || !element.parentElement || !/^[-−+]?\d{1,3}$/.test(element.textContent ?? "")) return [];
  const size = parseFloat(style.fontSize), drop = parseFloat(style.top) / size;
  const isSmall = size < parseFloat(getComputedStyle(element.parentElement).fontSize);
  return isSmall && Math.abs(drop) > 0.2 ? [drop < 0 ? "super" : "sub"] : [];
}

/**
 * Returns the token of a sign that a style sheet draws beside a number, such as a minus or a currency. Package stylesheet knows the same.
 * @param {Element} element
 * @param {string} side
 */
function drawnSign(element, side) {
  const { content, display } = getComputedStyle(element, side);
  return /^"[ \u00a0]?([-−+±%]|\p{Sc}[ \u00a0]?)"$/u.test(content) && display.startsWith("inline") ? ["'" + content.slice(1, -1)] : [];
}

/**
 * Returns what a field shows now, which its markup may not say.
 * @param {Element} element
 */
function shownValue(element) {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label).join(", ");
  // What a step has typed may be a secret.
  const isField = element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && element.type !== "password");
  return isField && (element.readOnly || element.disabled) ? element.value : "";
}

/**
 * getComputedStyle would lay the page out for these.
 * @param {Element} element
 */
function hasRoomBeside(element) {
  const computed = Element.prototype.computedStyleMap.call(element);
  return ["margin-left", "margin-right", "padding-left"].some((name) => !/^(0px|0%|auto)$/.test(`${computed.get(name)}`));
}

/** The panels that pressed tabs have drawn, each with the index of its strip. @type {{strip: number, text: string, tokens: string[]}[]} */
const keptPanels = [];

/**
 * Returns the element that shows what the selected tab of a strip holds.
 * @param {Element} strip
 * @param {Element | null} tab
 */
function shownPanel(strip, tab) {
  const panel = (tab && ownPanel(tab)) ?? panelsNear(strip).find((other) => other.checkVisibility());
  return panel ?? blockAfter(strip);
}

/** How many wrappers a strip of tabs may have that lack its panel. */
const MOST_STRIP_WRAPPERS = 3;

/**
 * Returns the first thing with content that follows a strip, past its marker and its arrows.
 * @param {Element} strip
 */
function blockAfter(strip) {
  /** @type {Element | null} */
  let box = strip;
  for (let depth = 0; box && depth <= MOST_STRIP_WRAPPERS; depth++, box = box.parentElement) {
    for (let next = box.nextElementSibling; next; next = next.nextElementSibling) {
      if (hasContent(next) && !CHILDLESS_ELEMENTS.has(next.localName)) return next;
    }
  }
  return null;
}

/**
 * @param {any} content the plan of a selector, or null
 * @param {any} without the same
 */
agent.tree = (content, without) => {
  /** @type {Map<Element, string[]>} */
  const after = new Map();
  const drawn = keptPanels.length ? (document.documentElement.textContent ?? "") : "";
  for (const { strip: index, text, tokens } of keptPanels) {
    const strip = deepAll("[role=tablist]")[index];
    // Some pages keep a panel once they have drawn it.
    if (text.trim() && drawn.includes(text)) continue;
    const anchor = strip ? (shownPanel(strip, strip.querySelector("[aria-selected=true]")) ?? strip) : document.body;
    after.set(anchor, (after.get(anchor) ?? []).concat(tokens));
  }
  return { base: document.baseURI, tokens: treeTokens(document.documentElement, content, without, after), hasUnread: hasUnread() };
};

/**
 * @param {Element} root
 * @param {any} content
 * @param {any} without
 * @param {Map<Element, string[]>} after has tokens that follow an element's own
 */
function treeTokens(root, content, without, after) {
  const [chosen, dropped] = [content, without].map((plan) => new Set(plan ? selectNodes(plan, document, shadowOf) : []));
  /** @type {string[]} */
  const tokens = [];
  /** @typedef {{invisible: boolean, inRow: boolean}} Inherited */
  /** Each node with what it has from its parent, or the tokens that end an element. @type {({node: Node,
    from: Inherited} | string[])[]} */
  const stack = [{ node: root, from: { invisible: false, inRow: false } }];
  /** @type {(nodes: ArrayLike<Node>, from: Inherited) => void} */
  const queue = (nodes, from) => {
    for (let i = nodes.length - 1; i >= 0; i--) stack.push({ node: nodes[i], from });
  };
  for (let next = stack.pop(); next; next = stack.pop()) {
    if (Array.isArray(next)) {
      for (const token of next) tokens.push(token);
      continue;
    }
    const { node, from } = next;
    if (node instanceof Text) tokens.push("'" + node.data);
    if (!(node instanceof Element)) continue;
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    if (slotted.length) {
      queue(slotted, from);
      continue;
    }
    const isForm = node instanceof HTMLFormElement;
    tokens.push("<" + (isForm ? "form" : node.localName));
    for (const name of Element.prototype.getAttributeNames.call(node)) {
      if (name.startsWith("data-yoink-") || name === "checked") continue;
      tokens.push(`=${name} ${Element.prototype.getAttribute.call(node, name)}`);
    }
    if (node instanceof HTMLInputElement && node.checked) tokens.push("=checked ");
    const style = getComputedStyle(node);
    const { display, visibility, position } = style;
    const invisible = visibility === "hidden" || visibility === "collapse";
    if (display === "none" || (invisible && !from.invisible) ||
      (position === "absolute" && isClippedAway(node, style))) tokens.push("=data-yoink-hidden ");
    if (position === "fixed") tokens.push("=data-yoink-overlay ");
    const look = lookOf(node, style, display, position, from.inRow);
    if (look) tokens.push("=data-yoink-look " + look);
    if (chosen.has(node)) tokens.push("=data-yoink-content ");
    if (dropped.has(node)) tokens.push("=data-yoink-without ");
    if (heldFrames.has(node)) tokens.push("#" + heldFrames.get(node));
    const value = shownValue(node), text = node.firstChild;
    if (value) tokens.push("=data-yoink-value " + value);
    const isNumber = text instanceof Text && text === node.lastChild && /^\s*\d[\d.,\s]*$/.test(text.data);
    if (isNumber) tokens.push(...drawnSign(node, "::before"));
    stack.push([...(isNumber ? drawnSign(node, "::after") : []), ">", ...(after.get(node) ?? [])]);
    const isRow = /grid$/.test(display) || (/flex$/.test(display) && style.flexDirection.startsWith("row"));
    queue(drawnChildren(node), { invisible, inRow: display === "contents" ? from.inRow : isRow });
  }
  return tokens;
}
