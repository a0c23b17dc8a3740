// React holds a finished render back until its Suspense fallback has shown for 300 ms (500 in React 18), so that
// the page does not flicker. Nobody watches ours, so that timer is run at once.

/** React sets no timer for a shorter or longer wait. */
const SHORTEST_HOLD_MS = 10, LONGEST_HOLD_MS = 500;

/** @type {{timeoutHandle?: number}[]} */
let reactRoots = [];

/**
 * React keeps its state on nodes, under keys that end at random.
 * @param {any} node
 * @param {string} prefix
 */
function reactProperty(node, prefix) {
  for (const key of Reflect.ownKeys(node)) if (typeof key === "string" && key.startsWith(prefix)) return node[key];
}

/** @param {number} handle of a timer */
function holdsReactRender(handle) {
  if (reactRoots.length === 0) {
    const containers = [document, ...document.querySelectorAll("body, body > *, [id]")];
    reactRoots = containers.map((node) => reactProperty(node, "__reactContainer$")?.stateNode).filter(Boolean);
  }
  return reactRoots.some((root) => root.timeoutHandle === handle);
}

/**
 * Calls run in the next task if the timer turns out to be React's. React notes the handle only after setTimeout returns.
 * @param {number} handle
 * @param {number} delay
 * @param {() => void} run
 */
function releaseIfReactHolds(handle, delay, run) {
  if (!(delay > SHORTEST_HOLD_MS && delay <= LONGEST_HOLD_MS)) return;
  try {
    if (reactProperty(document, "_reactListening")) nativeSetTimeout(() => holdsReactRender(handle) && run());
  } catch {
    // The page has replaced a built-in, and its timer takes its time.
  }
}
