// Reads the DOM through its prototypes, since a form's controls hide the form's own properties by name.

/**
 * @param {object} prototype
 * @param {string} name
 * @returns {(node: Node) => any}
 */
function selectGetter(prototype, name) {
  const get = /** @type {() => any} */ (Object.getOwnPropertyDescriptor(prototype, name)?.get);
  return (node) => get.call(node);
}

const selectDOM = {
  /** @type {(node: Node) => number} */
  type: selectGetter(Node.prototype, 'nodeType'),
  /** @type {(node: Node) => Node|null} */
  parent: selectGetter(Node.prototype, 'parentNode'),
  /** @type {(node: Node) => Node|null} */
  first: selectGetter(Node.prototype, 'firstChild'),
  /** @type {(node: Node) => Node|null} */
  next: selectGetter(Node.prototype, 'nextSibling'),
  /** @type {(node: Node) => Node|null} */
  last: selectGetter(Node.prototype, 'lastChild'),
  /** @type {(node: Node) => Node|null} */
  previous: selectGetter(Node.prototype, 'previousSibling'),
  /** @type {(element: Element) => string} */
  text: selectGetter(Node.prototype, 'textContent'),
  /** @type {(element: Element) => Element|null} */
  nextElement: selectGetter(Element.prototype, 'nextElementSibling'),
  /** @type {(element: Element) => Element|null} */
  previousElement: selectGetter(Element.prototype, 'previousElementSibling'),
  /** @type {(element: Element) => string} */
  name: selectGetter(Element.prototype, 'localName'),
  /** @type {(element: Element) => string|null} */
  namespace: selectGetter(Element.prototype, 'namespaceURI'),
  /** @type {(doc: Document) => Element|null} */
  root: selectGetter(Document.prototype, 'documentElement'),
  /** @type {(doc: Document) => Element|null} */
  head: selectGetter(Document.prototype, 'head'),
};

/**
 * @param {Node|string} node
 * @returns {node is Element}
 */
function selectIsElement(node) {
  return typeof node !== 'string' && selectDOM.type(node) === Node.ELEMENT_NODE;
}

/**
 * @param {Node} node
 * @returns {node is Text}
 */
function selectIsText(node) {
  const type = selectDOM.type(node);
  return type === Node.TEXT_NODE || type === Node.CDATA_SECTION_NODE;
}

/**
 * Returns the element's name if it is an HTML element, else ''.
 * @param {Element} element
 */
function selectHTMLName(element) {
  return selectDOM.namespace(element) === 'http://www.w3.org/1999/xhtml' ? selectDOM.name(element) : '';
}

/** @param {Node} node */
function selectChildNodes(node) {
  const children = [];
  for (let child = selectDOM.first(node); child; child = selectDOM.next(child)) children.push(child);
  return children;
}

/**
 * Returns the children of node, then those of its shadow root.
 * @param {SelectRun} run
 * @param {Node} node
 * @returns {Element[]}
 */
function selectChildren(run, node) {
  const shadow = run.shadows().get(node);
  return selectChildNodes(node).concat(shadow ? selectChildNodes(shadow) : []).filter(selectIsElement);
}

/**
 * Returns the parent element, or the host at the top of a shadow tree.
 * @param {Node} node
 * @returns {Element|null}
 */
function selectParent(node) {
  const parent = selectDOM.parent(node);
  if (!parent || selectIsElement(parent)) return parent;
  return selectDOM.type(parent) === Node.DOCUMENT_FRAGMENT_NODE ? /** @type {ShadowRoot} */ (parent).host : null;
}

/**
 * querySelectorAll, within one tree.
 * @param {Node} root
 * @param {string} css
 * @returns {Element[]}
 */
function selectQueryTree(root, css) {
  const type = selectDOM.type(root);
  const owner = type === Node.ELEMENT_NODE ? Element : type === Node.DOCUMENT_NODE ? Document : DocumentFragment;
  const list = owner.prototype.querySelectorAll.call(root, css);
  const elements = [];
  for (let i = 0, n = list.length; i < n; i++) elements.push(list[i]);
  return elements;
}

/**
 * querySelectorAll through shadow roots: first the matches in root's own tree, then each shadow tree's.
 * @param {SelectRun} run
 * @param {Node} root
 * @param {string} css
 * @returns {Element[]}
 */
function selectQueryDeep(run, root, css) {
  const found = selectQueryTree(root, css);
  const shadows = run.shadows();
  if (shadows.size === 0) return found;
  for (const host of [root, ...selectQueryTree(root, '*')]) {
    const shadow = shadows.get(host);
    if (shadow) for (const element of selectQueryDeep(run, shadow, css)) found.push(element);
  }
  return found;
}

/**
 * @param {Document} doc
 * @param {(element: Element) => ShadowRoot|null} shadowOf
 * @returns {Map<Node, ShadowRoot>}
 */
function selectFindShadows(doc, shadowOf) {
  const shadows = new Map();
  /** @type {Node[]} */
  const trees = [doc];
  for (const tree of trees) {
    for (const element of selectQueryTree(tree, '*')) {
      const shadow = shadowOf(element);
      // The type is checked because a form control named shadowRoot poses as one.
      if (Object.prototype.toString.call(shadow) !== '[object ShadowRoot]') continue;
      shadows.set(element, shadow);
      trees.push(/** @type {ShadowRoot} */ (shadow));
    }
  }
  return shadows;
}

/**
 * Drops repeats and sorts in tree order, a host's shadow tree coming after its children.
 * @param {SelectRun} run
 * @param {Element[]} elements
 */
function selectInTreeOrder(run, elements) {
  if (elements.length < 2) return elements;
  /** @type {Map<Node, number>} */
  const order = selectMemo(run.memos, selectInTreeOrder, () => {
    const numbers = new Map();
    /** @type {Node[]} */
    const pending = [run.doc];
    for (let node; (node = pending.pop()); ) {
      numbers.set(node, numbers.size);
      for (const child of selectChildren(run, node).reverse()) pending.push(child);
    }
    return numbers;
  });
  return [...new Set(elements)].sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
}

/**
 * An element is visible if it has a box with an area and no style hides it. Opacity does not count.
 * @param {Element} element
 * @returns {boolean}
 */
function selectIsVisible(element) {
  const style = getComputedStyle(element);
  if (style.display === 'contents') {
    return selectChildNodes(element).some((child) => {
      if (selectIsElement(child)) return selectIsVisible(child);
      if (!selectIsText(child)) return false;
      const range = new Range();
      range.selectNode(child);
      return selectHasArea(range.getBoundingClientRect());
    });
  }
  if (style.visibility !== 'visible' || !Element.prototype.checkVisibility.call(element)) return false;
  return selectHasArea(Element.prototype.getBoundingClientRect.call(element));
}

/** @param {DOMRect} box */
function selectHasArea(box) {
  return box.width > 0 && box.height > 0;
}
