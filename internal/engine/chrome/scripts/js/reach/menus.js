// Lists the addresses that the menus of GET forms lead to, without sending any.

/** @param {HTMLFormElement} form */
function onlyReads(form) {
  /** @param {string} selector */
  const all = (selector) => [...Element.prototype.querySelectorAll.call(form, selector)];
  const method = Element.prototype.getAttribute.call(form, "method") ?? "";
  return !/^(post|dialog)$/i.test(method) && all("input[type=password]").length === 0 && !all("button, input").some((part) => destructive.has(part));
}

/**
 * Returns the address and label of each choice, with the rest of its form as it is.
 * @param {number} most
 */
agent.choices = (most) => {
  /** @type {[string, string][]} */
  const choices = [];
  for (const menu of /** @type {HTMLSelectElement[]} */ (deepAll("select[name]:enabled"))) {
    const form = menu.form;
    if (!form || !onlyReads(form)) continue;
    const address = URL.parse(Element.prototype.getAttribute.call(form, "action") || location.href, document.baseURI);
    const fields = [...new FormData(form)].filter(([, value]) => typeof value === "string");
    for (const option of address ? menu.options : []) {
      if (!address || option.matches(":disabled") || choices.length === most) continue;
      const query = new URLSearchParams(/** @type {string[][]} */ (fields));
      query.set(menu.name, option.value);
      address.search = query.toString();
      choices.push([address.href, option.label.toWellFormed()]);
    }
  }
  return choices;
};
