// The agent runs in a world of its own, where page scripts can't reach it.
// This file keeps the ledger of the work that the hooks report.

/**
 * @typedef {object} Work
 * @property {string} id
 * @property {string} kind
 * @property {string} url of a request or stream
 * @property {string} key the same for the same work on another page of the site
 * @property {number} since
 * @property {number} [linkChanges] the count when it began
 * @property {boolean} [ignored]
 * @property {number} [period] of an interval, or the delay of a timer
 * @property {boolean} [early] a timer that has been told to run now
 * @property {boolean} [ticked]
 * @property {boolean} [polls] an interval that makes requests
 */

/** A request is a poll from this repeat on. */
const POLL_REPEATS = 3;
/** A request that starts this soon after a timer is taken to be that timer's doing. */
const TIMER_TRAIL_MS = 5;
const FRAME_MS = 16;
/** Bounds the addresses that are remembered, for a page that makes requests without end. */
const MOST_INPUTS = 256;
/** Work that is known by where it was started, rather than by a URL. */
const TRACED_KINDS = ["timer", "interval", "frame", "animation", "wish", "sequel"];

const ledger = {
  /** @type {Map<string, Work>} */
  pending: new Map(),
  /** The count of changes to the page when work with each key first ended. @type {Map<string, number>} */
  ended: new Map(),
  /** When each timer that has fired since the last answer did, by its key. @type {Map<string, number>} */
  fired: new Map(),
  /** The timers that were run ahead of their time, with the count of changes then. @type {{key: string, due: number, changes: number}[]} */
  ranEarly: [],
  /** @type {Map<string, number>} */
  repeats: new Map(),
  /** Where the page's intersection and resize observers were set up. @type {Set<string>} */
  observers: new Set(),
  /** Where its intervals were set. @type {Set<string>} */
  intervals: new Set(),
  /** @type {Set<string>} */
  flags: new Set(),
  /** Where the page's scripts have scrolled to. @type {Set<string>} */
  scrolls: new Set(),
  /** The addresses whose answers the page has read, and those that it has sent something to. @type {Set<string>} */
  inputs: new Set(),
  /** @type {Set<string>} */
  posted: new Set(),
  /** The selectors that the page's scripts have looked up. @type {Set<string>} */
  lookups: new Set(),
  /** Hashes of the shapes of the data that they have read. @type {Set<string>} */
  shapes: new Set(),
  /** Addresses that the page tried to go to while it was explored. @type {string[]} */
  attempts: [],
  /** Counts everything that happens, so that the wait can tell when nothing does. */
  activity: 0,
  firedAt: -Infinity,
  /** The next work to end is a timer that has fired. */
  firing: false,
  /** The interval whose callback is running. @type {Work | undefined} */
  ticking: undefined,
  wake() {},
};

const documentAddress = location.href.split("#")[0];

function stir() {
  ledger.activity++;
  ledger.wake();
}

/** @param {string} text */
function hashOf(text, hash = 0) {
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash;
}

/**
 * Names a timer by its delay and the page's frames in its stack trace, less the page's own address.
 * @param {string} trace
 */
function callKey(trace) {
  if (!trace) return "";
  const frames = trace.split("\n").filter((line) => line.includes("://"));
  if (!frames.length) return "";
  const delay = parseFloat(trace);
  // An odd delay is what is left of some period, such as a cache's, and differs from page to page.
  const isComputed = delay > 100 && delay % 50 !== 0;
  return `${isComputed ? 1 : delay}@${hashOf(frames.slice(0, 4).join().replaceAll(documentAddress, ""))}`;
}

/**
 * A long number in a query is a clock or a random one, and the request is the same without it.
 * @param {string} url
 */
function withoutCacheBuster(url) {
  return url.replace(/\?.*/, (query) => query.replace(/\d{9,}/g, ""));
}

/** @param {string} name */
function repeated(name) {
  const count = (ledger.repeats.get(name) ?? 0) + 1;
  ledger.repeats.set(name, count);
  return count >= POLL_REPEATS;
}

/**
 * @param {string} id
 * @param {string} kind
 * @param {string} detail a URL or a stack trace
 */
function beginWork(id, kind, detail) {
  // Links from before a message must not pass for its doing.
  if (kind === "sequel") sweep();
  /** @type {Work} */
  const work = { id, kind, url: "", key: "", since: performance.now(), linkChanges: view.linkChanges };
  if (TRACED_KINDS.includes(kind)) {
    work.key = callKey(detail);
    work.period = parseFloat(detail) || 0;
    if (kind === "interval") ledger.intervals.add(work.key);
    if (kind === "timer" && work.key) work.key = keyOfPostponed(work) ?? work.key;
  } else if (detail) {
    work.url = URL.parse(detail, document.baseURI)?.href ?? detail;
    work.key = work.url.split(/[?#]/)[0];
  }
  if (kind === "request") {
    const timed = work.since - ledger.firedAt < TIMER_TRAIL_MS;
    if (repeated(timed ? work.key : withoutCacheBuster(work.url))) work.kind = "poll";
    if (ledger.ticking) ledger.ticking.polls = true;
  } else if (kind === "body") {
    noteInput(work.url);
    const polled = Math.max(ledger.repeats.get(work.key) ?? 0, ledger.repeats.get(withoutCacheBuster(work.url)) ?? 0) >= POLL_REPEATS;
    work.kind = polled ? "poll" : "request";
  }
  ledger.pending.set(id, work);
}

/** @param {string} address */
function noteInput(address) {
  const url = URL.parse(address, document.baseURI)?.href ?? "";
  // What is sent may differ from page to page though the address does not.
  if (address && url.startsWith("http") && ledger.inputs.size < MOST_INPUTS) ledger.inputs.add(ledger.posted.has(url) ? `${url}#${location.href}` : url);
}

/** @param {Work} work */
function noteEnding(work) {
  if (work.key && !ledger.ended.has(work.key)) ledger.ended.set(work.key, view.changes);
}

/**
 * A timer that fired while the request was open, and changed nothing, is not to blame for what the answer draws.
 * If it did play a part, that shows when a brief wait runs it early.
 * @param {Work} request
 */
function clearTimersBefore(request) {
  for (const [key, firedAt] of ledger.fired) {
    if (firedAt > request.since && ledger.ended.get(key) === view.changes) ledger.ended.set(key, Infinity);
  }
  ledger.fired.clear();
}

/** @param {string} id */
function endWork(id) {
  const work = ledger.pending.get(id);
  if (!work) return;
  ledger.pending.delete(id);
  if (work.kind === "frame") countFrame();
  else if (performance.now() - work.since > FRAME_MS) catchUpOnStyles();
  if (work.kind === "request") (view.framesSinceProgress = 0), clearTimersBefore(work);
  if (work.kind === "timer" && ledger.firing && work.key && !ledger.ended.has(work.key)) ledger.fired.set(work.key, performance.now());
  // A timer that is cancelled, as each of a debounce's but the last is, has shown nothing about itself.
  if (work.kind !== "timer" || ledger.firing) noteEnding(work);
  ledger.firing = false;
}

/** @param {string} id */
function noteTick(id) {
  const work = ledger.pending.get(id);
  if (!work) return;
  noteEnding(work);
  work.ticked = true;
  ledger.ticking = work;
  ledger.firedAt = performance.now();
  scheduler.postTask(() => (ledger.ticking = undefined), { priority: "user-blocking" });
}

performance.addEventListener(config.channel, (event) => {
  const [verb, id, kind, ...rest] = /** @type {CustomEvent<string>} */ (event).detail.split("\t");
  const detail = rest.join("");
  switch (verb) {
    case "begin": beginWork(id, kind, detail); break;
    case "end": endWork(id); break;
    case "tick": noteTick(id); break;
    case "fire": ledger.firedAt = performance.now(); ledger.firing = true; return;
    case "flag": ledger.flags.add(id); return;
    case "scroll": if (ledger.scrolls.size < MOST_INPUTS) ledger.scrolls.add(detail); return;
    case "input": noteInput(detail); return;
    case "lookup": ledger.lookups.add(detail); return;
    case "shape": if (ledger.shapes.size < MOST_INPUTS) ledger.shapes.add(`${hashOf(detail)}`); return;
    case "post": if (ledger.posted.size < MOST_INPUTS) ledger.posted.add(URL.parse(detail, document.baseURI)?.href ?? ""); return;
    case "attempt": ledger.attempts.push(URL.parse(detail, document.baseURI)?.href ?? detail); break;
    case "observe": ledger.observers.add(callKey(detail)); view.undrawn = true; break;
    case "shadow": view.hasShadows = view.unswept = true; break;
  }
  stir();
});

/** Returns the keys of the work that came before the page's last change, and of the work that came to nothing. */
function workOutcomes() {
  const useful = [];
  const fruitless = [];
  for (const [key, changes] of ledger.ended) {
    if (changes < view.changes) useful.push(key);
    // A request that was answered with nothing to draw may be answered otherwise on the next page.
    else if (!key.includes(":")) fruitless.push(key);
  }
  for (const work of ledger.pending.values()) {
    if (work.key && work.kind !== "open" && !ledger.ended.has(work.key)) fruitless.push(work.key);
  }
  return { useful, fruitless, inputs: [...ledger.inputs], lookups: [...ledger.lookups], watchers: [...ledger.observers, ...ledger.intervals] };
}
