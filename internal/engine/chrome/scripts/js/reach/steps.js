// The page's side of the steps that fill, select and scroll. Go sends the text and the keys.

/**
 * Returns the first of the selector's elements that a person could use now. A label stands for its control.
 * @param {any} plan
 */
function usableControl(plan) {
  const elements = selectNodes(plan, document, shadowOf).filter((node) => node instanceof HTMLElement);
  return elements.map((element) => (element instanceof HTMLLabelElement && element.control) || element).find(canBeClicked);
}

/** @param {Element} control */
function announceChange(control) {
  control.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  control.dispatchEvent(new Event("change", { bubbles: true }));
}

const TYPED_INPUTS = ["text", "search", "email", "password", "tel", "url", "number"];
const PICKED_INPUTS = ["date", "time", "datetime-local", "month", "week", "color", "range"];

agent.beginStep = () => freshAccount();

/**
 * Readies a field, so that typing replaces what it holds. One that has a picker is set at once.
 * @param {any} plan
 * @param {string} value
 * @returns {{found?: boolean, types?: boolean, problem?: string}}
 */
agent.fill = (plan, value) => {
  const field = usableControl(plan);
  if (!field) return {};
  const isBox = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (isBox && field.readOnly) return { problem: "the field is read-only" };
  freshAccount();
  field.focus();
  if (field instanceof HTMLInputElement && PICKED_INPUTS.includes(field.type)) {
    field.value = value;
    if (field.value !== value.toLowerCase() && field.value !== value) return { problem: `the value does not suit a field of the type ${field.type}` };
    announceChange(field);
    return { found: true };
  }
  if (isBox && (field instanceof HTMLTextAreaElement || TYPED_INPUTS.includes(field.type))) field.select();
  else if (field.isContentEditable) getSelection()?.selectAllChildren(field);
  else return { problem: `it matches a <${field.localName}> that takes no text` };
  return { found: true, types: true };
};

/**
 * Picks the option that has the value, or else the label. A list that a style hides behind a look of its own still counts.
 * @param {any} plan
 * @param {string} value
 */
agent.choose = (plan, value) => {
  const list = usableControl(plan) ?? selectNodes(plan, document, shadowOf).find((node) => node instanceof HTMLSelectElement && !node.disabled);
  if (!list) return {};
  if (!(list instanceof HTMLSelectElement)) return { problem: "it matches no <select>: for a menu of another kind, use two click steps" };
  const options = [...list.options].filter((option) => !option.disabled);
  const option = options.find((o) => o.value === value) ?? options.find((o) => o.label.trim() === value.trim());
  if (!option) return { problem: "no option has that value or label; it has " + options.slice(0, 10).map((o) => JSON.stringify(o.label)).join(", ") };
  freshAccount();
  list.selectedIndex = option.index;
  announceChange(list);
  return { found: true };
};

/** @param {any} plan */
agent.reveal = (plan) => {
  const element = selectNodes(plan, document, shadowOf).find((node) => node instanceof Element);
  if (!element) return {};
  freshAccount();
  element.scrollIntoView({ block: "center", behavior: "instant" });
  return { found: true };
};
