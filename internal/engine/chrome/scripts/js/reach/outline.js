// Outlines kept and dropped links for a screenshot.

const KEPT_OUTLINE = "3px solid #009e5a";
// Dashes keep the two apart for readers who can't tell red from green.
const DROPPED_OUTLINE = "3px dashed #e0301e";

/**
 * @param {any} plan
 * @param {string} attribute
 * @param {string[]} kept the values of the kept links; a value's repeats are duplicates
 * @returns {string[]} the kept values that this document does not hold
 */
agent.outline = (plan, attribute, kept) => {
  const waiting = new Set(kept);
  for (const node of selectNodes(plan, document, shadowOf)) {
    const row = matchOf(node, attribute);
    const element = node instanceof Attr ? node.ownerElement : node instanceof Text ? node.parentElement : node;
    if (!row || !(element instanceof HTMLElement || element instanceof SVGElement)) continue;
    element.style.setProperty("outline", waiting.delete(row[0]) ? KEPT_OUTLINE : DROPPED_OUTLINE, "important");
    element.style.setProperty("outline-offset", "1px", "important");
  }
  return [...waiting];
};

/** @param {number} milliseconds the longest wait */
agent.loadImages = async (milliseconds) => {
  sweep();
  const images = deepAll("img").filter((image) => image instanceof HTMLImageElement);
  for (const image of images) image.loading = "eager";
  await Promise.race([
    Promise.allSettled([...images.map((image) => image.decode()), document.fonts.ready]),
    new Promise((resolve) => setTimeout(resolve, milliseconds)),
  ]);
};
