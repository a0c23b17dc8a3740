// CSS. Chromium matches each compound; combinators and filters run here, so that they cross shadow boundaries.

/**
 * @typedef {object} SelectContext
 * @property {SelectRun} run
 * @property {Node} bound Every compound must match strictly inside this node.
 * @property {Node|null} anchor What :scope means, once bound has been widened to take it in.
 * @property {Map<object, any>} memos Work that holds for this context only.
 */

/**
 * @param {SelectRun} run
 * @param {Node} bound
 * @param {Node|null} [anchor]
 * @returns {SelectContext}
 */
function selectContext(run, bound, anchor = null) {
  return { run, bound, anchor, memos: new Map() };
}

/**
 * Widens the context by one level for a selector that names :scope, which lets in the scope and its siblings.
 * @param {SelectContext} context
 * @param {SelectComplex} complex
 * @returns {SelectContext}
 */
function selectWiden(context, complex) {
  const parent = complex.scoped && selectParent(context.bound);
  if (!parent) return context;
  return selectMemo(context.memos, complex, () => selectContext(context.run, parent, context.anchor ?? context.bound));
}

/**
 * @param {SelectContext} context
 * @returns {Element|null}
 */
function selectScopeElement(context) {
  const scope = context.anchor ?? context.bound;
  return selectIsElement(scope) ? scope : selectDOM.root(context.run.doc);
}

/**
 * @param {SelectContext} context
 * @param {SelectComplex[]} list
 * @returns {Element[]}
 */
function selectQueryList(context, list) {
  if (list.length === 1) return selectQueryComplex(context, list[0]);
  return selectInTreeOrder(context.run, list.flatMap((complex) => selectQueryComplex(context, complex)));
}

/**
 * @param {SelectContext} outer
 * @param {SelectComplex} complex
 * @returns {Element[]}
 */
function selectQueryComplex(outer, complex) {
  const context = selectWiden(outer, complex);
  const last = complex.compounds.length - 1;
  const { css, filters = [] } = complex.compounds[last];
  // With no plain CSS to search for, a filter that can list its elements does, and so sets the order.
  const source = css === '*' ? filters.find((f) => ['is', 'scope', 'nth-match'].includes(f.name)) : undefined;
  const below = complex.anchored && !outer.anchor && ['>', ' '].includes(complex.compounds[1].combinator);
  const candidates = source
    ? selectQueryFilter(context, source)
    : selectQueryDeep(context.run, below ? outer.bound : context.bound, css);
  return candidates.filter(
    (element) =>
      filters.every((filter) => filter === source || selectPassesFilter(context, filter, element)) &&
      selectMatchesBefore(context, complex.compounds, last, element),
  );
}

/**
 * @param {SelectContext} context
 * @param {SelectFilter} filter :is, :scope or :nth-match.
 * @returns {Element[]}
 */
function selectQueryFilter(context, filter) {
  if (filter.name === 'scope') return [selectScopeElement(context)].filter((element) => element !== null);
  const { list = [], index = 0 } = filter;
  if (filter.name === 'is') return selectQueryList(context, list);
  return selectMemo(context.memos, filter, () => selectQueryList(context, list).slice(index - 1, index));
}

/**
 * @param {SelectContext} context
 * @param {SelectCompound} compound
 * @param {Element} element
 * @returns {boolean}
 */
function selectMatchesCompound(context, { css, filters = [] }, element) {
  return (
    element !== context.bound &&
    (css === '*' || Element.prototype.matches.call(element, css)) &&
    filters.every((filter) => selectPassesFilter(context, filter, element))
  );
}

/**
 * Reports whether the compounds before index match, given that element matches the one at index.
 * @param {SelectContext} context
 * @param {SelectCompound[]} compounds
 * @param {number} index
 * @param {Element} element
 * @returns {boolean}
 */
function selectMatchesBefore(context, compounds, index, element) {
  if (index === 0) return true;
  const { combinator } = compounds[index];
  const move = combinator === '>' || combinator === ' ' ? selectParent : selectDOM.previousElement;
  const step = (/** @type {Element} */ from) => (from === context.bound ? null : move(from));
  const test = (/** @type {Element} */ other) =>
    selectMatchesCompound(context, compounds[index - 1], other) &&
    selectMatchesBefore(context, compounds, index - 1, other);
  const start = step(element);
  if (combinator === '>' || combinator === '+') return start !== null && test(start);
  return selectAnyAlong(start, step, test, selectMemo(context.memos, compounds[index], () => new Map()));
}

/**
 * Reports whether the compounds from index on match, going forward from element.
 * @param {SelectContext} context
 * @param {SelectCompound[]} compounds
 * @param {number} index
 * @param {Element} element
 * @returns {boolean}
 */
function selectMatchesAfter(context, compounds, index, element) {
  const compound = compounds[index];
  if (!compound) return true;
  const test = (/** @type {Element} */ other) =>
    selectMatchesCompound(context, compound, other) && selectMatchesAfter(context, compounds, index + 1, other);
  const next = selectDOM.nextElement(element);
  if (compound.combinator === '+') return next !== null && test(next);
  if (compound.combinator === '>') return selectChildren(context.run, element).some(test);
  const known = selectMemo(context.run.memos, compound, () => new Map());
  if (compound.combinator === '~') return selectAnyAlong(next, selectDOM.nextElement, test, known);
  return selectMemo(known, element, () => selectQueryDeep(context.run, element, compound.css).some(test));
}

/**
 * Reports whether test holds for start or an element that step leads to. Sharing known keeps long walks linear.
 * @param {Element|null} start
 * @param {(element: Element) => Element|null} step
 * @param {(element: Element) => boolean} test
 * @param {Map<Element, boolean>} known
 */
function selectAnyAlong(start, step, test, known) {
  const walked = [];
  let found = false;
  for (let element = start; element && !found; element = step(element)) {
    const answer = known.get(element);
    if (answer !== undefined) {
      found = answer;
      break;
    }
    walked.push(element);
    found = test(element);
  }
  for (const element of walked) known.set(element, found);
  return found;
}

/**
 * @param {SelectContext} context
 * @param {SelectFilter} filter
 * @param {Element} element
 * @returns {boolean}
 */
function selectPassesFilter(context, filter, element) {
  const { name, list = [], text } = filter;
  if (text) return selectPassesText(context.run, name, text, element);
  if (name === 'visible') return selectIsVisible(element);
  if (name === 'has') return list.some((complex) => selectHas(context, complex, element));
  if (name !== 'is' && name !== 'not') return selectQueryFilter(context, filter)[0] === element;
  const matches = list.some((complex) => {
    const inner = selectWiden(context, complex);
    const last = complex.compounds.length - 1;
    return (
      selectMatchesCompound(inner, complex.compounds[last], element) &&
      selectMatchesBefore(inner, complex.compounds, last, element)
    );
  });
  return matches === (name === 'is');
}

/**
 * @param {SelectContext} context
 * @param {SelectComplex} complex
 * @param {Element} element
 * @returns {boolean}
 */
function selectHas(context, complex, element) {
  const inner = selectContext(context.run, element, context.anchor);
  // Going forward spares a search of the parent's whole tree for each element.
  const forward = complex.local && (!complex.anchored || (!context.anchor && selectParent(element)));
  if (forward) return selectMatchesAfter(inner, complex.compounds, complex.anchored ? 1 : 0, element);
  return selectQueryComplex(inner, complex).length > 0;
}
