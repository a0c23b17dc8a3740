// From a selected node to a match, by the same rules as Document.Matches in the selectors package.

/**
 * The text of elements whose text nodes the last selectNodes gave, since one element can own thousands.
 * @type {Map<Element, string>}
 */
const selectOwnerTexts = new Map();

/**
 * Returns [value, attribute name, text, rel, cues], or null for an element that lacks the attribute. Only an attribute has cues.
 * @param {Node|string} node A result of selectNodes.
 * @param {string} attribute With '', an element's value is its text.
 * @returns {string[]|null}
 */
function matchOf(node, attribute) {
  if (typeof node === 'string') return [node, '', '', ''];
  if (selectIsText(node)) {
    const owner = selectParent(node);
    if (!owner) return [node.data, '', '', ''];
    return [node.data, '', selectMemo(selectOwnerTexts, owner, () => selectLinkText(owner)), selectRel(owner)];
  }
  if (!selectIsElement(node)) {
    const { value, name, ownerElement: owner } = /** @type {Attr} */ (node);
    return owner ? selectLinkRow(owner, value, name) : [value, name, '', ''];
  }
  if (attribute === '') {
    const text = selectLinkText(node);
    return [text, '', text, selectRel(node)];
  }
  if (attribute === '::text') return [selectSpacedText(node), '', '', selectRel(node)];
  if (attribute === '::html') return [Reflect.get(Element.prototype, 'outerHTML', node), '', '', selectRel(node)];
  let name = selectHTMLName(node) ? attribute.replace(/[A-Z]/g, (letter) => letter.toLowerCase()) : attribute;
  let value = Element.prototype.getAttribute.call(node, name);
  if (value === null && name === 'href' && selectDOM.namespace(node) === 'http://www.w3.org/2000/svg') {
    name = 'xlink:href';
    value = node.getAttributeNS('http://www.w3.org/1999/xlink', 'href') ?? node.getAttribute(name);
  }
  return value === null ? null : selectLinkRow(node, value, name);
}

/**
 * @param {Element} element
 * @param {string} value
 * @param {string} name
 */
function selectLinkRow(element, value, name) {
  const text = selectLinkText(element);
  return [value, name, text, selectRel(element), selectCues(element, text)];
}

/**
 * Returns the attributes that say what a click does, as cuesOf does in selectors/cues.go.
 * @param {Element} element
 * @param {string} text
 */
function selectCues(element, text) {
  const isIcon = !/\p{L}/u.test(text);
  const inner = isIcon ? Array.prototype.slice.call(Element.prototype.getElementsByTagName.call(element, '*'), 0, 4) : [];
  let cues = '';
  for (const part of [element, ...inner]) {
    for (const name of Element.prototype.getAttributeNames.call(part)) {
      if (!/^(title|aria-label|alt|onclick|referrerpolicy|class)$|confirm|method$|hx-/.test(name)) continue;
      const value = Element.prototype.getAttribute.call(part, name) ?? '';
      if (name !== 'class' || isIcon || value.includes('confirm')) cues += `${name}=${value.replaceAll('\n', ' ')}\n`;
    }
  }
  return cues;
}

/** @param {Element} element */
function selectRel(element) {
  return Element.prototype.getAttribute.call(element, 'rel') ?? '';
}

/**
 * Returns textContent less scripts and styles, with slots filled and white space collapsed.
 * @param {Element} element
 */
function selectLinkText(element) {
  const isPlain = selectDOM.name(element) !== 'slot' && !Element.prototype.querySelector.call(element, 'script, style, slot');
  let text = isPlain ? selectDOM.text(element) : '';
  const pending = isPlain ? [] : selectShownNodes(element).reverse();
  for (let node; (node = pending.pop()); ) {
    if (selectIsText(node)) text += node.data;
    else if (selectIsElement(node) && !['script', 'style'].includes(selectDOM.name(node))) {
      for (const child of selectShownNodes(node).reverse()) pending.push(child);
    }
  }
  return text.replace(/\s+/g, ' ').trim();
}

/** The elements that part words, as in selectors/internal/dom/text.go. */
const selectBlocks = new Set(
  `address article aside blockquote br caption dd details div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6
  header hr legend li main nav ol option p pre section summary table td th tr ul`.split(/\s+/),
);

/**
 * Returns what selectLinkText does, with a space around each block and without <noscript>.
 * @param {Element} element
 */
function selectSpacedText(element) {
  let text = '';
  /** @type {(Node|string)[]} */
  const pending = selectShownNodes(element).reverse();
  for (let node; (node = pending.pop()); ) {
    if (typeof node === 'string') text += node;
    else if (selectIsText(node)) text += node.data;
    else if (selectIsElement(node) && !['script', 'style', 'noscript'].includes(selectDOM.name(node))) {
      if (selectBlocks.has(selectDOM.name(node))) {
        text += ' ';
        pending.push(' ');
      } else if (selectHoldsCents(node, text)) text += '\u2063';
      for (const child of selectShownNodes(node).reverse()) pending.push(child);
    }
  }
  return text.replace(/\s+/g, ' ').trim();
}

/**
 * Reports whether the element has two digits, and follows a number at once or is raised after one.
 * @param {Element} element
 * @param {string} before
 */
function selectHoldsCents(element, before) {
  let end = before.length;
  if (selectDOM.name(element) === 'sup') while (end > 0 && ' \t\n\f\r\u00a0.,'.includes(before[end - 1])) end--;
  return /\d/.test(before[end - 1] ?? '') && /^\d\d$/.test(selectLinkText(element));
}

/**
 * Returns what is assigned to a slot, else the element's children.
 * @param {Element} element
 * @returns {Node[]}
 */
function selectShownNodes(element) {
  const assigned = selectHTMLName(element) === 'slot' ? /** @type {HTMLSlotElement} */ (element).assignedNodes() : [];
  return assigned.length > 0 ? assigned : selectChildNodes(element);
}
