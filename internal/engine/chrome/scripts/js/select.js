// Runs a plan from the selectors package on a live document. The types below mirror selectors/internal/plan.

/** @typedef {{mode: 'contains'|'equals'|'regexp', value: string, flags?: string}} SelectText */
/** @typedef {{name: string, list?: SelectComplex[], text?: SelectText, index?: number}} SelectFilter */
/** @typedef {{combinator: string, css: string, filters?: SelectFilter[]}} SelectCompound */
/** @typedef {{compounds: SelectCompound[], scoped?: boolean, anchored?: boolean, local?: boolean}} SelectComplex */
/**
 * @typedef {{kind: 'css', list: SelectComplex[], native?: string}
 *   | {kind: 'xpath', xpath: string, string?: boolean}
 *   | {kind: 'text', text: SelectText}
 *   | {kind: 'nth', index?: number}
 *   | {kind: 'visible', visible?: boolean}
 *   | {kind: 'has', steps: SelectStep[]}} SelectStep
 */
/** @typedef {{steps: SelectStep[], parents?: SelectPlan}} SelectPlan */

/**
 * What one call of selectNodes has learned about the document.
 * @typedef {object} SelectRun
 * @property {Document} doc
 * @property {() => Map<Node, ShadowRoot>} shadows Every shadow root, by host.
 * @property {Map<Node, string>} texts
 * @property {Map<object, any>} memos Work kept for a part of the plan, whatever the scope.
 */

/**
 * Returns what the plan selects in doc, in Playwright's order.
 * @param {SelectPlan} plan
 * @param {Document} doc
 * @param {((element: Element) => ShadowRoot|null)|null} shadowOf null if the document is known to have no shadow root
 * @param {number[]} [parents] gets the number of each result's parent, for a plan that has parents
 * @returns {(Node|string)[]}
 */
function selectNodes(plan, doc, shadowOf, parents = []) {
  selectOwnerTexts.clear();
  /** @type {Map<Node, ShadowRoot>|undefined} */
  let found;
  const shadows = () => (found ??= shadowOf ? selectFindShadows(doc, shadowOf) : new Map());
  return selectPlan({ doc, shadows, texts: new Map(), memos: new Map() }, plan, parents);
}

/**
 * @param {SelectRun} run
 * @param {SelectPlan} plan
 * @param {number[]} parents
 * @returns {(Node|string)[]}
 */
function selectPlan(run, plan, parents) {
  if (!plan.parents) return selectChain(run, plan.steps, run.doc);
  return selectPlan(run, plan.parents, []).flatMap((parent, i) => {
    const found = plan.steps.length === 0 ? [parent] : typeof parent !== 'string' && selectIsElement(parent) ? selectChain(run, plan.steps, parent) : [];
    found.forEach(() => parents.push(i));
    return found;
  });
}

/**
 * @param {SelectRun} run
 * @param {SelectStep[]} steps
 * @param {Node} root
 * @returns {(Node|string)[]}
 */
function selectChain(run, steps, root) {
  /** @type {(Node|string)[]} */
  let results = [root];
  for (const step of steps) {
    if (step.kind === 'nth') {
      const result = results.at(step.index ?? 0);
      results = result === undefined ? [] : [result];
      continue;
    }
    const scopes = /** @type {Node[]} */ (results.filter((r) => r === root || selectIsElement(r)));
    if (scopes.length === 1) {
      results = selectStep(run, step, scopes[0]);
      continue;
    }
    results = scopes.flatMap((scope) => selectStep(run, step, scope));
    if (typeof results[0] !== 'string') results = [...new Set(results)];
  }
  return results.filter((result) => result !== run.doc);
}

/**
 * @param {SelectRun} run
 * @param {Exclude<SelectStep, {kind: 'nth'}>} step
 * @param {Node} scope
 * @returns {(Node|string)[]}
 */
function selectStep(run, step, scope) {
  switch (step.kind) {
    case 'css':
      if (step.native && scope === run.doc && run.shadows().size === 0) return selectQueryTree(scope, step.native);
      return selectQueryList(selectContext(run, scope), step.list);
    case 'xpath':
      return selectXPath(run, step, scope);
    case 'text':
      return selectByText(run, step.text, scope);
    case 'visible':
      return selectIsElement(scope) && selectIsVisible(scope) === Boolean(step.visible) ? [scope] : [];
    case 'has':
      return selectChain(run, step.steps, scope).length > 0 ? [scope] : [];
  }
}

/**
 * @param {SelectRun} run
 * @param {{xpath: string, string?: boolean}} step
 * @param {Node} scope
 * @returns {(Node|string)[]}
 */
function selectXPath(run, step, scope) {
  // After >>, a leading slash starts at the element.
  const source = scope !== run.doc && step.xpath.startsWith('/') ? '.' + step.xpath : step.xpath;
  const type = step.string ? XPathResult.STRING_TYPE : XPathResult.ORDERED_NODE_SNAPSHOT_TYPE;
  const result = Document.prototype.evaluate.call(run.doc, source, scope, null, type);
  if (step.string) return [result.stringValue];
  const nodes = [];
  for (let i = 0; i < result.snapshotLength; i++) {
    const node = /** @type {Node} */ (result.snapshotItem(i));
    if (selectIsElement(node) || selectIsText(node) || selectDOM.type(node) === Node.ATTRIBUTE_NODE) nodes.push(node);
  }
  return nodes;
}

/**
 * Returns what is kept in memos for key, making it on first use.
 * @template T
 * @param {Map<object, any>} memos
 * @param {object} key
 * @param {() => T} make
 * @returns {T}
 */
function selectMemo(memos, key, make) {
  if (!memos.has(key)) memos.set(key, make());
  return memos.get(key);
}
