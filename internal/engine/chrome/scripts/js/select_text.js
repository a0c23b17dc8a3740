// Text selectors: text=, :text(), :text-is(), :text-matches() and :has-text().

/** @param {string} text */
function selectNormalize(text) {
  return text.replace(/[\u200b\u00ad]/g, '').replace(/\s+/g, ' ').trim();
}

/**
 * Reports whether text selectors pass over the element.
 * @param {SelectRun} run
 * @param {Element} element
 */
function selectIsTextless(run, element) {
  if (['script', 'noscript', 'style'].includes(selectHTMLName(element))) return true;
  return selectDOM.head(run.doc)?.contains(element) ?? false;
}

/**
 * Returns the label of an input that is drawn as a button, else null.
 * @param {Element} element
 */
function selectButtonLabel(element) {
  if (selectHTMLName(element) !== 'input') return null;
  const input = /** @type {HTMLInputElement} */ (element);
  return ['submit', 'button', 'reset'].includes(input.type) ? input.value : null;
}

/**
 * Returns the text below an element or a shadow root, a host's shadow text coming last.
 * @param {SelectRun} run
 * @param {Node} node
 * @returns {string}
 */
function selectFullText(run, node) {
  return selectMemo(run.texts, node, () => {
    const fixed = !selectIsElement(node) ? null : selectIsTextless(run, node) ? '' : selectButtonLabel(node);
    if (fixed !== null) return fixed;
    let text = '';
    for (const child of selectChildNodes(node)) {
      if (selectIsText(child)) text += child.data;
      else if (selectIsElement(child)) text += selectFullText(run, child);
    }
    const shadow = run.shadows().get(node);
    return shadow ? text + selectFullText(run, shadow) : text;
  });
}

/**
 * Returns the stretches of the element's own text, between its child elements.
 * @param {Element} element
 */
function selectOwnTexts(element) {
  const label = selectButtonLabel(element);
  if (label !== null) return [label];
  const texts = [''];
  for (const child of selectChildNodes(element)) {
    if (selectIsText(child)) texts[texts.length - 1] += child.data;
    else if (selectIsElement(child)) texts.push('');
  }
  return texts.filter(Boolean);
}

/**
 * Returns the test for a 'contains' or 'regexp' text.
 * @param {SelectRun} run
 * @param {SelectText} text
 * @returns {(node: Node) => boolean}
 */
function selectTextTest(run, text) {
  return selectMemo(run.memos, text, () => {
    if (text.mode === 'regexp') {
      const pattern = new RegExp(text.value, text.flags);
      return (/** @type {Node} */ node) => pattern.test(selectFullText(run, node));
    }
    const wanted = text.value.toLowerCase();
    return (/** @type {Node} */ node) => selectNormalize(selectFullText(run, node)).toLowerCase().includes(wanted);
  });
}

/**
 * @param {SelectRun} run
 * @param {string} name 'has-text' takes any element with the text, and 'text' only the smallest.
 * @param {SelectText} text
 * @param {Element} element
 */
function selectPassesText(run, name, text, element) {
  if (selectIsTextless(run, element)) return false;
  if (text.mode === 'equals') {
    const own = selectOwnTexts(element);
    return own.length === 0 ? text.value === '' : own.some((part) => selectNormalize(part) === text.value);
  }
  const test = selectTextTest(run, text);
  if (!test(element)) return false;
  if (name === 'has-text') return true;
  const shadow = run.shadows().get(element);
  return !selectChildNodes(element).filter(selectIsElement).some(test) && !(shadow && test(shadow));
}

/**
 * @param {SelectRun} run
 * @param {SelectText} text
 * @param {Node} scope
 */
function selectByText(run, text, scope) {
  return [scope, ...selectQueryDeep(run, scope, '*')].filter(
    (node) => selectIsElement(node) && selectPassesText(run, 'text', text, node),
  );
}
