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
 * Returns the nodes that are drawn inside an element, or null if those are simply its children.
 * @param {Element} element
 * @param {string} name
 * @returns {ArrayLike<Node> | null}
 */
function drawnChildren(element, name) {
  switch (name) {
    case "head": return element.querySelectorAll(READ_IN_HEAD);
    case "svg": return element.querySelectorAll(":scope > title, :scope > use, text, foreignObject");
    case "audio": case "video": return element.querySelectorAll(":scope > source");
    case "script": return /^(application\/ld\+json|math\/tex)/.test(element.getAttribute("type") ?? "") ? null : [];
    // Its controls hide its properties.
    case "form": return null;
  }
  return CHILDLESS_ELEMENTS.has(name) ? [] : (shadowOf(element)?.childNodes ?? null);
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
 * Returns the words for the styles that have a meaning, each after a space. internal/page/markdown/looks.go explains them.
 * @param {Element} element
 * @param {string} name
 * @param {CSSStyleDeclaration} style
 * @param {string} display
 * @param {string} position
 * @param {boolean} inRow whether the parent lays its children out side by side
 */
function lookOf(element, name, style, display, position, inRow) {
  let words = "";
  if (style.textDecorationLine.includes("line-through")) words += " struck";
  const space = style.whiteSpace;
  if (space.startsWith("pre") || space === "break-spaces") words += /mono|courier/i.test(style.fontFamily) ? " lines code" : " lines";
  switch (display) {
    case "inline": words += (name === "div" ? " inline" : "") + scriptOf(element, style, position); break;
    case "table": case "table-row": words += " " + display; break;
    case "table-cell": words += " table-cell apart"; break;
    case "block": case "flex": case "grid": words += inRow || position === "absolute" || style.float !== "none" ? " apart" : " line"; break;
    default: if (display.startsWith("inline-") && hasRoomBeside(element)) words += " apart";
  }
  if (name === "ol" && /^(lower|upper)-(alpha|latin|roman)$/.test(style.listStyleType)) words += " " + style.listStyleType;
  return words;
}

/**
 * Knows an exponent or an index that only its style makes one.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {string} position
 */
function scriptOf(element, style, position) {
  const align = style.verticalAlign;
  if (align === "super" || align === "sub") return " " + align;
  if (position !== "relative" || !element.parentElement || !/^[-−+]?\d{1,3}$/.test(element.textContent ?? "")) return "";
  const size = parseFloat(style.fontSize), drop = parseFloat(style.top) / size;
  const isSmall = size < parseFloat(getComputedStyle(element.parentElement).fontSize);
  return isSmall && Math.abs(drop) > 0.2 ? (drop < 0 ? " super" : " sub") : "";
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
 * An element whose children are being written.
 * @typedef {object} OpenElement
 * @property {Node | null} next child, unless they are listed
 * @property {ArrayLike<Node> | null} listed
 * @property {number} index in listed
 * @property {boolean} invisible
 * @property {boolean} inRow whether it lays its children out side by side
 * @property {string[]} ending
 */

const PLAIN_ENDING = [">"];

/**
 * This runs cold in each document, so it makes few objects, and tells elements by name, since a first use of each class costs.
 * @param {Element} root
 * @param {any} content
 * @param {any} without
 * @param {Map<Element, string[]>} after has tokens that follow an element's own
 */
function treeTokens(root, content, without, after) {
  const [chosen, dropped] = [content, without].map((plan) => new Set(plan ? selectNodes(plan, document, shadowOf) : []));
  /** @type {string[]} */
  const tokens = [];
  /** @type {OpenElement[]} */
  const open = [{ next: null, listed: [root], index: 0, invisible: false, inRow: false, ending: [] }];
  while (open.length) {
    const parent = open[open.length - 1];
    const node = parent.listed ? parent.listed[parent.index++] : parent.next;
    if (!node) {
      for (let i = 0; i < parent.ending.length; i++) tokens.push(parent.ending[i]);
      open.pop();
      continue;
    }
    if (!parent.listed) parent.next = selectDOM.next(node);
    if (node instanceof Text) tokens.push("'" + node.data);
    if (!(node instanceof Element)) continue;
    const name = selectDOM.name(node);
    const slotted = name === "slot" && node instanceof HTMLSlotElement ? node.assignedNodes() : null;
    if (slotted?.length) {
      open.push({ next: null, listed: slotted, index: 0, invisible: parent.invisible, inRow: parent.inRow, ending: [] });
      continue;
    }
    writeTag(tokens, node, name);
    if (chosen.has(node)) tokens.push("=data-yoink-content ");
    if (dropped.has(node)) tokens.push("=data-yoink-without ");
    const element = writeStyles(tokens, node, name, parent);
    const following = after.get(node);
    if (following) element.ending = element.ending.concat(following);
    open.push(element);
  }
  return tokens;
}

/**
 * Writes an element's name, its attributes, and what it holds that they do not say.
 * @param {string[]} tokens
 * @param {Element} element
 * @param {string} name
 */
function writeTag(tokens, element, name) {
  tokens.push("<" + name);
  const names = Element.prototype.getAttributeNames.call(element);
  for (let i = 0; i < names.length; i++) {
    if (names[i] !== "checked" && !names[i].startsWith("data-yoink-")) tokens.push(`=${names[i]} ${attributeOf(element, names[i])}`);
  }
  if (name === "input" && element instanceof HTMLInputElement && element.checked) tokens.push("=checked ");
  const value = name === "input" || name === "select" || name === "textarea" ? shownValue(element) : "";
  if (value) tokens.push("=data-yoink-value " + value);
}

/**
 * Writes what an element's styles mean, and returns it as open.
 * @param {string[]} tokens
 * @param {Element} element
 * @param {string} name
 * @param {OpenElement} parent
 * @returns {OpenElement}
 */
function writeStyles(tokens, element, name, parent) {
  const style = getComputedStyle(element);
  const { display, visibility, position } = style;
  const invisible = visibility === "hidden" || visibility === "collapse";
  const isHidden = display === "none" || (invisible && !parent.invisible) || (position === "absolute" && isClippedAway(element, style));
  if (isHidden) tokens.push("=data-yoink-hidden ");
  if (position === "fixed") tokens.push("=data-yoink-overlay ");
  const look = lookOf(element, name, style, display, position, parent.inRow);
  if (look) tokens.push("=data-yoink-look" + look);
  if (heldFrames.has(element)) tokens.push("#" + heldFrames.get(element));
  const first = selectDOM.first(element);
  const isNumber = first instanceof Text && !first.nextSibling && /^\s*\d[\d.,\s]*$/.test(first.data);
  if (isNumber) tokens.push(...drawnSign(element, "::before"));
  const isRow = display.endsWith("grid") || (display.endsWith("flex") && style.flexDirection.startsWith("row"));
  return {
    next: first, listed: drawnChildren(element, name), index: 0, invisible, inRow: display === "contents" ? parent.inRow : isRow,
    ending: isNumber ? [...drawnSign(element, "::after"), ">"] : PLAIN_ENDING,
  };
}
