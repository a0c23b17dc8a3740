// Stands in for a tab's first few animation frames. Routers and frameworks often wait for one without needing anything drawn.

/** A page that wants more frames than this is animating, and gets real ones. */
const MOST_STAND_INS = 8;

const standIns = { count: 0, lastAt: -Infinity, pending: false };

/**
 * Only the work of requestAnimationFrame has both a key and a number.
 * @param {Work} work
 */
function takesStandIn(work) {
  return standIns.count < MOST_STAND_INS && work.kind === "frame" && !!work.key && !isNaN(+work.id);
}

/**
 * Reports whether the held work can go on without drawing the tab.
 * @param {Work[]} held
 */
function standInForFrame(held) {
  const needsFrame = held.filter(({ kind }) => kind === "frame" || kind === "animation");
  if (!needsFrame.length || standIns.pending) return true;
  if (!needsFrame.every(takesStandIn)) return false;
  standIns.pending = true;
  setTimeout(() => {
    // A real frame would have worked out the styles that the last one's callbacks set.
    if (standIns.count++ > 0) catchUpOnStyles();
    standIns.lastAt = performance.now();
    performance.dispatchEvent(new CustomEvent(config.channel + "frame"));
    setTimeout(() => ((standIns.pending = false), stir()));
  }, Math.max(0, standIns.lastAt + FRAME_MS - performance.now()));
  return true;
}
