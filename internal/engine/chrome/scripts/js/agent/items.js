// Tells the items of a list apart across scrolling and clicking, where elements are made anew or used again.

/**
 * Returns a key for each match that is in an item of a list, and "" for the rest. It is as gather.Items takes it: the item's content,
 * and on a second line its link.
 * @param {unknown[]} matches
 */
function itemKeys(matches) {
  const elements = matches.map((match) => (match instanceof Attr ? match.ownerElement : match instanceof Text ? match.parentElement : match));
  /** How many matches each node holds, counted up to two. @type {Map<unknown, number>} */
  const held = new Map();
  for (const element of elements) {
    for (let node = element instanceof Element ? element : null; node && held.get(node) !== 2; node = node.parentElement) {
      held.set(node, (held.get(node) ?? 0) + 1);
    }
  }
  const items = elements.map((element) => {
    if (!(element instanceof Element)) return null;
    let item = element;
    while (item.parentElement && held.get(item.parentElement) === 1) item = item.parentElement;
    item = item.matches("td, th, [role$=cell]") ? (item.parentElement ?? item) : item;
    return [item.previousElementSibling, item.nextElementSibling].some((other) => other?.localName === item.localName && held.has(other)) ||
      item.localName === "tr" ? item : null;
  });
  const keys = new Map([...new Set(items)].map((item) => {
    const link = (item?.matches("a[href]") ? item : item?.querySelector("a[href]"))?.getAttribute("href") ?? "";
    const content = (item?.textContent?.trim() ?? "") + (link.length > 1 ? link : "");
    return [item, content && `${hashOf(content)} ${content.length}\n${link.length > 1 ? link : ""}`];
  }));
  return items.map((item) => keys.get(item) ?? "");
}
