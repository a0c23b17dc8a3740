// Scrolls the page and its boxes, one screenful at a time so that a virtual list draws every row.

const SCROLL_OVERLAP = 0.9;

/**
 * @param {Element} box
 * @param {"x" | "y"} axis
 */
function roomIn(box, axis) {
  return axis === "y" ? box.scrollHeight - box.clientHeight - Math.abs(box.scrollTop) : box.scrollWidth - box.clientWidth - Math.abs(box.scrollLeft);
}

/** @type {{changes: number, boxes: {box: Element, axis: "x" | "y"}[]}} */
let knownBoxes = { changes: -1, boxes: [] };

function scrollingBoxes() {
  sweep();
  if (knownBoxes.changes === view.changes) return knownBoxes.boxes;
  knownBoxes = { changes: view.changes, boxes: [] };
  for (const box of deepAll("*")) {
    if (box === document.scrollingElement || box.matches("textarea, select, pre, code")) continue;
    const tall = box.scrollHeight > box.clientHeight + 1;
    if (box.clientHeight === 0 || !(tall || box.scrollWidth > box.clientWidth + 1)) continue;
    const style = getComputedStyle(box);
    if (tall && /auto|scroll/.test(style.overflowY)) knownBoxes.boxes.push({ box, axis: "y" });
    else if (/auto|scroll/.test(style.overflowX)) knownBoxes.boxes.push({ box, axis: "x" });
  }
  return knownBoxes.boxes;
}

/**
 * @param {Element} box
 * @param {"x" | "y"} axis
 * @param {number} screens
 * @returns {boolean} whether it moved
 */
function advance(box, axis, screens) {
  const { scrollTop, scrollLeft } = box;
  const style = getComputedStyle(box);
  // A reversed box, such as a chat, starts at its end.
  const backwards = axis === "y" ? style.flexDirection === "column-reverse" : style.direction === "rtl";
  const distance = (backwards ? -screens : screens) * (axis === "y" ? box.clientHeight : box.clientWidth);
  box.scrollBy({ [axis === "y" ? "top" : "left"]: distance, behavior: "instant" });
  return box.scrollTop !== scrollTop || box.scrollLeft !== scrollLeft;
}

/** A consent banner often pins or clips the page, or the box that fills it. This lets it flow again. */
function unlockPage() {
  const page = document.scrollingElement;
  if (!page || window !== top || page.scrollHeight > page.clientHeight + 1) return;
  for (const box of document.querySelectorAll("html, body, body > *, body > * > *")) {
    if (!(box instanceof HTMLElement) || box.clientHeight < innerHeight * 0.9 || box.scrollHeight <= innerHeight + 1) continue;
    const { overflowY, position } = getComputedStyle(box);
    if (/auto|scroll/.test(overflowY) && box.scrollHeight > box.clientHeight + 1) return;
    if (position !== "fixed" && !/hidden|clip/.test(overflowY)) continue;
    for (const [name, value] of [["overflow", "visible"], ["position", "static"], ["height", "auto"], ["max-height", "none"]]) {
      box.style.setProperty(name, value, "important");
    }
  }
}

/** Scroll events and observers fire in the next frame. */
function awaitFrame() {
  const id = `frame ${ledger.activity}`;
  beginWork(id, "frame", "");
  requestAnimationFrame(() => (endWork(id), stir()));
}

/** @param {Element} box */
function hasBeenReached(box) {
  return box.getBoundingClientRect().top < innerHeight;
}

/**
 * Moves every box that the page has come to, or when they are all at their ends, the page.
 * @returns {{moved: boolean, atEnd: boolean}} atEnd is set when a box or the page has just run out of room
 */
agent.scroll = () => {
  freshAccount();
  unlockPage();
  const page = document.scrollingElement;
  const pageHasRoom = page !== null && roomIn(page, "y") >= 1;
  let moved = false;
  let atEnd = false;
  for (const { box, axis } of scrollingBoxes()) {
    if (roomIn(box, axis) < 1 || (pageHasRoom && !hasBeenReached(box)) || !advance(box, axis, SCROLL_OVERLAP)) continue;
    moved = true;
    if (roomIn(box, axis) >= 1) continue;
    atEnd = true;
    // An observer of the box's last row fires only if that row is on screen.
    if (box.clientHeight <= innerHeight) box.scrollIntoView({ block: "nearest", behavior: "instant" });
  }
  if (!moved && page && advance(page, "y", SCROLL_OVERLAP)) {
    moved = true;
    atEnd = roomIn(page, "y") < 1;
  }
  if (moved) awaitFrame();
  return { moved, atEnd };
};

/**
 * Jumps to the end of the page and of every box, or back to their starts.
 * @param {boolean} toEnd
 * @returns {boolean} whether anything moved
 */
agent.jump = (toEnd) => {
  freshAccount();
  const page = document.scrollingElement;
  const all = [...scrollingBoxes(), ...(page ? [{ box: page, axis: /** @type {const} */ ("y") }] : [])];
  const moved = all.filter(({ box, axis }) => advance(box, axis, toEnd ? 1e5 : -1e5)).length > 0;
  if (moved) awaitFrame();
  return moved;
};
