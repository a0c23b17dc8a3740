// Runs the timers that a brief wait passes over, ahead of their time. Left alone, one could hold this page's
// links back, and then draw them on the next route.

/** A timer that is due this close to one that ran early is that one, set again for the rest of its time. */
const SAME_DUE_MS = 20;

/** @param {Work} timer */
function dueTime(timer) {
  return timer.since + (timer.period ?? 0);
}

/** @param {string[]} keys */
function passedOver(keys) {
  return [...ledger.pending.values()].filter((work) => !work.ignored && keys.includes(work.key));
}

/**
 * Each key gets one turn, since a timer may set itself for ever.
 * @param {string[]} keys
 */
function timersToRunEarly(keys) {
  return passedOver(keys).filter((work) => work.kind === "timer" && !ledger.ranEarly.some(({ key }) => key === work.key));
}

/**
 * Runs only the first that is due, with others of its key. What they start may cancel the rest.
 * @param {string[]} keys
 */
function runNextEarly(keys) {
  const timers = timersToRunEarly(keys).sort((a, b) => dueTime(a) - dueTime(b));
  for (const timer of timers.filter(({ key }) => key === timers[0].key)) {
    timer.early = true;
    ledger.ranEarly.push({ key: timer.key, due: dueTime(timer), changes: view.changes });
    performance.dispatchEvent(new CustomEvent(config.channel + "early", { detail: timer.id }));
  }
}

/**
 * A debounce looks at the clock, and sets its timer again when it is called too soon.
 * @param {Work} timer
 */
function keyOfPostponed(timer) {
  return ledger.ranEarly.find(({ due }) => Math.abs(due - dueTime(timer)) < SAME_DUE_MS)?.key;
}

/** Returns the keys of the timers that ran early and came before a change. */
function misjudgedTimers() {
  return ledger.ranEarly.filter(({ changes }) => changes < view.changes).map(({ key }) => key);
}
