// Waits until the document has no work left. Go decides what has been waited for long enough.

/**
 * @typedef {object} Order
 * @property {string} site the registrable domain of the tab's page
 * @property {string[]} kinds of work to pass over
 * @property {string[]} keys of work to pass over
 * @property {boolean} [runEarly] run the next timer of those keys now
 * @property {string[]} ids of work to give up on for good
 * @property {number} maxWait in milliseconds
 * @property {number} refresh the longest delay of a meta refresh to sit out, in seconds
 * @property {boolean} [undrawn] the tab draws no frames, so return as soon as one is needed
 * @property {boolean} [declaresNoShadows] the source is known, and no frame has been there to lend its classes
 * @property {boolean} forceLoad fire the load event that a stalled request is holding back
 */

/** An animation is taken to be endless after this many frames that drew no link. */
const FRUITLESS_FRAMES = 40;
/** An interval may be checking on something for this long before it acts. */
const YOUNG_INTERVAL_MS = 1500;
/** A frame out of sight gets no animation frames, so they are not waited for longer than this. */
const THROTTLED_FRAME_MS = 300;
const SHORT_ANIMATION_MS = 2000;
/** How long a worker or socket gets to answer a message, and the browser to grant a wish. */
const REPLY_MS = 2000;
/** How long a worker or socket gets to follow up a message that drew no link. */
const SEQUEL_MS = 1000;
/** The task queue counts as drained after this many lowest-priority tasks in a row find nothing new. */
const QUIET_TASKS = 3;
/** A page with no links has something to show if it has this much text. */
const SUBSTANTIAL_TEXT = 200;

let contentLoaded = false;
let loadForced = false;
let hasWaited = false;
addEventListener("DOMContentLoaded", () => ((contentLoaded = view.unswept = true), stir()));
addEventListener("load", stir);

/**
 * @param {Work} work
 * @param {string} site
 */
function kindOf(work, site) {
  if (work.kind !== "request") return work.kind;
  const host = URL.parse(work.url)?.hostname ?? "";
  return !host || host === site || host.endsWith("." + site) ? "request" : "foreign";
}

/**
 * @param {Work} work
 * @param {Order} order
 */
function holds(work, order) {
  if (work.ignored || order.kinds.includes(kindOf(work, order.site))) return false;
  if (order.keys.includes(work.key)) return !!work.early;
  const now = performance.now();
  const age = now - work.since;
  switch (work.kind) {
    case "frame":
      return view.framesSinceProgress < FRUITLESS_FRAMES && (window === top || age < THROTTLED_FRAME_MS);
    case "interval":
      return !work.ticked || work.polls || age < YOUNG_INTERVAL_MS || view.linkCount === 0 ||
        now - view.linksChangedAt < 1.5 * (work.period ?? 0);
    case "reply":
    case "wish":
      return age < REPLY_MS;
    case "sequel":
      return age < SEQUEL_MS && view.linkChanges === work.linkChanges;
    case "open":
      return view.linkCount === 0;
    default:
      return true;
  }
}

/** @param {Order} order */
function holding(order) {
  return [...ledger.pending.values()].filter((work) => holds(work, order));
}

/**
 * Starts a wait for the next frame, in which the page's observers will report.
 * @param {Order} order
 */
function awaitObservers(order) {
  const keys = [...ledger.observers].filter((key) => !order.keys.includes(key));
  if (!view.undrawn || !keys.length || order.kinds.includes("frame")) return;
  view.undrawn = false;
  const ids = keys.map((key) => {
    const id = `observer ${key} ${ledger.activity}`;
    ledger.pending.set(id, { id, kind: "frame", url: "", key, since: performance.now() });
    return id;
  });
  stir();
  requestAnimationFrame(() => (ids.forEach(endWork), stir()));
}

/** @type {WeakSet<Animation>} */
const awaitedAnimations = new WeakSet();

function awaitAnimations() {
  performance.dispatchEvent(new CustomEvent(config.channel + "animations"));
  // A page with no link yet may be fading its splash screen out, so there any short animation counts.
  if (view.linkCount > 0) return;
  for (const animation of document.getAnimations()) {
    const length = Number(animation.effect?.getComputedTiming().endTime);
    if (awaitedAnimations.has(animation) || animation.playState !== "running" || !(length <= SHORT_ANIMATION_MS)) continue;
    awaitedAnimations.add(animation);
    const id = `animation ${ledger.activity++}`;
    beginWork(id, "animation", "");
    for (const type of ["finish", "cancel"]) animation.addEventListener(type, () => (endWork(id), stir()));
  }
}

/** @param {number} longest in seconds */
function refreshIsDue(longest) {
  const content = document.querySelector("meta[http-equiv=refresh i]")?.getAttribute("content") ?? "";
  const [, delay, target] = /^\s*([\d.]+)\s*[;,\s]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i.exec(content) ?? [];
  const next = target && URL.parse(target, document.baseURI);
  return !!next && next.protocol.startsWith("http") && next.href !== location.href && parseInt(delay) <= longest;
}

/** @param {number} milliseconds */
function nextStir(milliseconds) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds);
    ledger.wake = () => (clearTimeout(timer), (ledger.wake = () => {}), resolve(undefined));
  });
}

/**
 * A quiet period on the clock says nothing when the CPU is busy. An empty task queue does.
 * @param {Order} order
 */
async function drained(order) {
  // Where a sandbox forbids scripts, ours get no timers or tasks either.
  if (matchMedia("(scripting: none)").matches) return (view.unswept = true);
  const deadline = performance.now() + order.maxWait;
  const timeUp = new Promise((resolve) => setTimeout(resolve, order.maxWait + 1));
  for (let quiet = 0; quiet < QUIET_TASKS; ) {
    const left = deadline - performance.now();
    const held = holding(order);
    if (left <= 0 || (order.undrawn && !standInForFrame(held))) return false;
    if (document.readyState === "loading" || held.length > 0) {
      quiet = 0;
      hasWaited = true;
      // Some work stops holding with age, which nothing announces.
      await nextStir(Math.min(left, 100));
      if (held.some(({ kind }) => kind === "sequel" || (view.linkCount === 0 && (kind === "open" || kind === "interval")))) sweep();
      continue;
    }
    const before = ledger.activity;
    sweep();
    // They come last, so that what other work draws is not put down to them.
    if (quiet === QUIET_TASKS - 1) awaitObservers(order);
    if (quiet === 0) awaitAnimations();
    // A page that keeps the queue full would starve the task for ever.
    await Promise.race([scheduler.postTask(() => {}, { priority: "background" }), timeUp]);
    quiet = ledger.activity === before ? quiet + 1 : 0;
  }
  return performance.now() < deadline;
}

/**
 * @param {Order} order
 * @param {(() => unknown)[]} readings to take at once if the document is idle, which saves Go a round trip for each
 */
agent.settle = async (order, readings) => {
  for (const id of order.ids) Object.assign(ledger.pending.get(id) ?? {}, { ignored: true });
  if (order.forceLoad && !loadForced && document.readyState === "interactive") {
    loadForced = true;
    dispatchEvent(new Event("load"));
  }
  view.declaresNoShadows = !!order.declaresNoShadows;
  if (order.runEarly) runNextEarly(order.keys);
  hasWaited = false;
  const idle = await drained(order);
  sweep();
  const canRunEarly = timersToRunEarly(order.keys).length > 0;
  const now = performance.now();
  const text = view.linkCount > 0 ? "" : visibleText();
  return {
    idle,
    waited: hasWaited,
    readings: idle && !canRunEarly ? takeReadings(readings) : [],
    canRunEarly,
    misjudged: misjudgedTimers(),
    unfinished: passedOver(order.keys).length > 0,
    parsed: contentLoaded || document.readyState === "complete",
    loaded: loadForced || document.readyState === "complete",
    links: view.linkCount,
    linkChanges: view.linkChanges,
    substantial: text.length >= SUBSTANTIAL_TEXT,
    blank: view.linkCount === 0 && text === "" && document.querySelector("script[src], script[type=module]") !== null,
    refreshing: refreshIsDue(order.refresh),
    pending: holding(order).slice(0, 200).map((work) => ({
      id: work.id,
      kind: kindOf(work, order.site),
      url: work.url,
      age: now - work.since,
      needsDrawing: (work.kind === "frame" || work.kind === "animation") && !takesStandIn(work),
    })),
    flags: [...ledger.flags],
    url: location.href,
  };
};

/** @param {(() => unknown)[]} readings */
function takeReadings(readings) {
  try {
    return readings.map((read) => read());
  } catch {
    return []; // whoever really asks will get the error
  }
}

/** Starts the account of work anew, before a scroll, a click or a move to another route. */
function freshAccount() {
  for (const work of ledger.pending.values()) work.ignored = true;
  ledger.ended.clear();
  ledger.fired.clear();
  ledger.ranEarly = [];
  ledger.repeats.clear();
  view.framesSinceProgress = standIns.count = 0;
  view.undrawn = true;
}

agent.outcomes = workOutcomes;
