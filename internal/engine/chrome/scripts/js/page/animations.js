// A short animation whose end the page waits for is a timer in all but name, as between two routes.

/** Bounds the elements that are remembered as listening for an animation's end. The newest stay. */
const MOST_LISTENING = 200;

const awaitedAnimations = weakTable();

/**
 * @param {Animation} animation
 * @param {() => string} key
 */
function awaitAnimation(animation, key) {
  const length = Number(animation.effect?.getComputedTiming().endTime);
  if (awaitedAnimations.get(animation) || animation.playState !== "running" || !(length <= SHORT_TIMER_MS)) return;
  awaitedAnimations.set(animation, true);
  const end = begin("animation", key());
  const ended = () => (awaitedAnimations.set(animation, false), end());
  listen(animation, "finish", ended);
  listen(animation, "cancel", ended);
}

/** @type {(node: object, prefix: string) => string | undefined} */
const ownName = (node, prefix) => Object.keys(node).find((name) => name.startsWith(prefix));

/**
 * React listens for every event at its root, and keeps the real handlers in each element's props.
 * @param {Element | Document} node
 * @returns {Element[]}
 */
function handlersUnder(node) {
  if (!ownName(node, "_reactListening")) return node instanceof Element ? [node] : [];
  let props = "";
  return [...node.querySelectorAll("*")].filter((/** @type {any} */ element) => {
    props ||= ownName(element, "__reactProps$") ?? "";
    return element[props]?.onAnimationEnd || element[props]?.onTransitionEnd;
  });
}

function hookAnimations() {
  /** @type {Wrapper} */
  const awaited = (native, animation, args) => (awaitAnimation(animation, () => callSite(0)), apply(native, animation, args));
  wrapAccessor(Animation.prototype, "finished", "get", awaited);
  wrapAccessor(Animation.prototype, "onfinish", "set", awaited);

  /** @type {{node: Element | Document, key: string}[]} */
  const listening = [];
  const known = weakTable();
  /** @param {unknown} node */
  function note(node) {
    if (!(node instanceof Element || node instanceof Document) || known.get(node)) return;
    known.set(node, true);
    if (listening.push({ node, key: callSite(0) }) > MOST_LISTENING) listening.shift();
  }
  wrap(EventTarget.prototype, "addEventListener", (native, self, args) => {
    if (args[0] === "animationend" || args[0] === "transitionend") note(self);
    return apply(native, self, args);
  });
  for (const name of ["onanimationend", "ontransitionend"]) {
    wrapAccessor(HTMLElement.prototype, name, "set", (native, self, args) => (note(self), apply(native, self, args)));
  }

  // A CSS animation starts only when styles are worked out, which no event announces.
  obey("animations", () => {
    try {
      document.querySelectorAll("[onanimationend], [ontransitionend]").forEach(note);
      for (const { node, key } of listening) {
        for (const element of node.isConnected ? handlersUnder(node) : []) {
          for (const animation of element.getAnimations({ subtree: true })) awaitAnimation(animation, () => key);
        }
      }
    } catch {
      // The page has broken a built-in, and must not be seen to throw for it.
    }
  });
}
