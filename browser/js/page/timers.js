// Timers, animation frames and other work that the page puts off.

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

function hookTimers() {
  /** @type {Record<string, (() => void) | undefined>} */
  const endings = Object.create(null);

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
    if (typeof callback === "function") {
      args[0] = function (/** @type {any[]} */ ...passed) {
        tell("fire");
        finish(family + handle);
        return apply(callback, this, passed);
      };
    }
    /** @type {number} */
    const handle = apply(native, self, args);
    if (typeof callback !== "function") nativeSetTimeout(() => (tell("fire"), finish(family + handle)), args[1]);
    endings[family + handle] = end;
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

/** Covers work that the browser does off the page's thread, where a drained task queue shows nothing. */
function hookBackgroundWork() {
  const scope = /** @type {any} */ (window);
  /** @type {Wrapper} */
  const task = (native, self, args) => during(apply(native, self, args), "task");
  /** @type {(owner: any, names: string[]) => void} */
  const tasks = (owner, names) => names.forEach((name) => wrap(owner, name, task));

  tasks(scope.WebAssembly, ["compile", "instantiate", "compileStreaming", "instantiateStreaming"]);
  tasks(scope.SubtleCrypto?.prototype, ["decrypt", "deriveBits", "deriveKey", "digest", "generateKey", "importKey", "sign", "verify"]);
  tasks(scope.CacheStorage?.prototype, ["open", "match", "keys"]);
  tasks(scope.Cache?.prototype, ["match", "put", "add", "addAll"]);
  tasks(scope.Permissions?.prototype, ["query"]);
  tasks(scope.StorageManager?.prototype, ["estimate", "persisted", "getDirectory"]);
  tasks(scope.CookieStore?.prototype, ["get", "getAll", "set"]);
  tasks(scope.ServiceWorkerContainer?.prototype, ["getRegistration", "getRegistrations"]);
  wrap(Geolocation.prototype, "getCurrentPosition", (native, self, args) => {
    const end = begin("frame"); // only a tab that is drawn gets an answer
    /** @type {(callback?: Function) => (result: unknown) => void} */
    const ending = (callback) => (result) => (end(), callback?.(result));
    return apply(native, self, [ending(args[0]), ending(args[1]), args[2]]);
  });
  tasks(Blob.prototype, ["text", "arrayBuffer"]);
  wrap(scope.Scheduler?.prototype, "postTask", (native, self, args) =>
    args[1]?.delay > SHORT_TIMER_MS ? apply(native, self, args) : task(native, self, args));
  wrap(Document.prototype, "startViewTransition", (native, self, args) => {
    const transition = apply(native, self, args);
    during(transition.updateCallbackDone, "task");
    return transition;
  });

  /** @type {(...endings: string[]) => Wrapper} */
  const until = (...endings) => (native, self, args) => {
    const result = apply(native, self, args);
    const end = begin("task");
    for (let i = 0; i < endings.length; i++) listen(result ?? self, endings[i], end);
    return result;
  };
  wrap(IDBFactory.prototype, "open", until("success", "error", "blocked"));
  wrap(IDBDatabase.prototype, "transaction", until("complete", "abort"));
  for (const name of ["readAsText", "readAsArrayBuffer"]) wrap(FileReader.prototype, name, until("loadend"));

  // Observers report after a frame is drawn, so the agent has to wait for one.
  for (const observer of [IntersectionObserver, ResizeObserver]) {
    wrap(observer.prototype, "observe", (native, self, args) => (tell("observe", "", "", callSite(0)), apply(native, self, args)));
  }
}
