// Timers, animation frames and idle callbacks.

/** The longest timer that the wait sits out. */
const SHORT_TIMER_MS = 2000;
/** The longest that it sits out while the page shows no link. */
const SPLASH_TIMER_MS = 5000;
/** Timers below this are not worth a stack trace: they are always waited for. */
const NAMED_TIMER_MS = 20;

/** @param {number} delay */
function timerKey(delay) {
  return delay < NAMED_TIMER_MS ? "" : callSite(delay);
}

/** @param {number} delay */
function callSite(delay) {
  try {
    return `${delay} ${new NativeError().stack}`;
  } catch {
    return ""; // the page's own Error.prepareStackTrace threw
  }
}

/** Chromium gives a tab that has been minimized for ten seconds no more idle time, so a callback gets ours after this long. */
const IDLE_PERIOD_MS = 50;

function idleDeadline() {
  const end = apply(nativeNow, bus, []) + IDLE_PERIOD_MS;
  return { didTimeout: false, timeRemaining: () => Math.max(0, end - apply(nativeNow, bus, [])) };
}

function hookTimers() {
  /** @type {Record<string, (() => void) | undefined>} */
  const endings = Object.create(null);
  /** What each pending timer will do, by the id of its work. @type {Record<string, (() => void) | undefined>} */
  const actions = Object.create(null);
  obey("early", (event) => nativeSetTimeout(() => actions[event.detail]?.()));
  /** The animation frame callbacks that are waiting, by their handles. @type {Record<string, (now: number) => void>} */
  const frames = Object.create(null);
  obey("frame", () => {
    const now = apply(nativeNow, bus, []);
    for (const handle in frames) nativeSetTimeout(() => frames[handle] && (nativeCancelFrame(+handle), frames[handle](now)));
  });

  /** @param {string} handle */
  function finish(handle) {
    endings[handle]?.();
    delete endings[handle];
  }

  /**
   * @param {string} family keeps the handles of timers, frames and idle callbacks apart
   * @param {(args: any[]) => (() => void) | null} start
   * @returns {Wrapper}
   */
  const once = (family, start) => (native, self, args) => {
    const callback = args[0];
    const end = start(args);
    if (!end) return apply(native, self, args);
    const id = lastWorkID;
    let ran = false;
    if (typeof callback === "function") {
      args[0] = function (/** @type {any[]} */ ...passed) {
        if (ran) return; // early
        ran = true;
        tell("fire");
        finish(family + handle);
        return apply(callback, this, passed);
      };
    }
    /** @type {number} */
    const handle = apply(native, self, args);
    if (typeof callback !== "function") nativeSetTimeout(() => (tell("fire"), finish(family + handle)), args[1]);
    else if (family === "t") {
      actions[id] = () => apply(args[0], window, apply(nativeSlice, args, [2]));
      releaseIfReactHolds(handle, args[1], () => actions[id]?.());
    } else if (family === "f") frames[handle] = args[0];
    else nativeSetTimeout(() => endings[family + handle] && (nativeCancelIdle(handle), args[0](idleDeadline())), IDLE_PERIOD_MS);
    endings[family + handle] = () => (family === "f" ? delete frames[handle] : delete actions[id], end());
    return handle;
  };

  /** @type {(family: string) => Wrapper} */
  const cancel = (family) => (native, self, args) => {
    finish(family + args[0]);
    return apply(native, self, args);
  };

  wrap(window, "setTimeout", once("t", (args) => {
    const delay = +args[1] || 0;
    if (delay <= SHORT_TIMER_MS) return begin("timer", timerKey(delay));
    return delay <= SPLASH_TIMER_MS ? begin("open") : null;
  }));
  wrap(window, "setInterval", (native, self, args) => {
    const callback = args[0];
    const delay = +args[1] || 0;
    if (typeof callback !== "function" || delay > SHORT_TIMER_MS) return apply(native, self, args);
    const end = begin("interval", callSite(delay));
    const id = lastWorkID;
    args[0] = function (/** @type {any[]} */ ...passed) {
      tell("tick", id);
      return apply(callback, this, passed);
    };
    const handle = apply(native, self, args);
    endings["t" + handle] = end;
    return handle;
  });
  wrap(window, "requestAnimationFrame", once("f", () => begin("frame", callSite(0))));
  wrap(window, "requestIdleCallback", once("i", () => begin("timer")));
  wrap(window, "clearTimeout", cancel("t"));
  wrap(window, "clearInterval", cancel("t"));
  wrap(window, "cancelAnimationFrame", cancel("f"));
  wrap(window, "cancelIdleCallback", cancel("i"));
}
