// Runs in the page's own world before its scripts, and tells the agent about work that the page starts.
// It holds on to the built-ins that it needs, since a page may replace them.

const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;
const { addEventListener: nativeListen, dispatchEvent: nativeDispatch } = EventTarget.prototype;
const NativeCustomEvent = CustomEvent;
const NativeError = Error;
const NativeProxy = Proxy;
const NativeWeakMap = WeakMap;
const { get: weakGet, set: weakSet } = WeakMap.prototype;
const nativeSlice = Array.prototype.slice;
const nativeThen = Promise.prototype.then;
const nativeSetTimeout = setTimeout;
const nativeCancelFrame = cancelAnimationFrame;
const nativeCancelIdle = cancelIdleCallback;
const nativeNow = performance.now;
// Both worlds see `performance`, and document.open() does not erase its listeners.
const bus = performance;
/** The window, for globals that are looked up by name or that a browser may lack. */
const scope = /** @type {any} */ (window);

let lastWorkID = 0;

/**
 * @param {string} verb
 * @param {string | number} [id]
 * @param {string} [kind]
 * @param {string} [key]
 */
function tell(verb, id = "", kind = "", key = "") {
  apply(nativeDispatch, bus, [new NativeCustomEvent(config.channel, { detail: `${verb}\t${id}\t${kind}\t${key}` })]);
}

/**
 * Reports the start of some work, and returns the function that reports its end.
 * @param {string} kind
 * @param {string} [key] tells this work from other work: a URL, or where a timer was set
 */
function begin(kind, key) {
  const id = ++lastWorkID;
  tell("begin", id, kind, key);
  return () => tell("end", id);
}

/**
 * Reports work that lasts until the promise settles. The page gets a derived promise, so that a
 * rejection that it does not handle is still reported as one.
 * @param {Promise<any>} promise
 * @param {string} kind
 * @param {string} [key]
 * @returns {Promise<any>}
 */
function during(promise, kind, key) {
  const end = begin(kind, key);
  return apply(nativeThen, promise, [
    (/** @type {any} */ value) => (end(), value),
    (/** @type {any} */ error) => {
      end();
      throw error;
    },
  ]);
}

/**
 * @param {EventTarget} target
 * @param {string} type
 * @param {(event: any) => void} listener
 */
function listen(target, type, listener) {
  apply(nativeListen, target, [type, listener]);
}

/** @typedef {(native: Function, self: any, args: any[]) => any} Wrapper */

/**
 * Replaces a method, where the browser has it. A proxy keeps its name, length and native look.
 * @param {any} owner
 * @param {PropertyKey} name
 * @param {Wrapper} wrapper
 */
function wrap(owner, name, wrapper) {
  if (owner?.[name]) owner[name] = new NativeProxy(owner[name], { apply: wrapper });
}

/**
 * @param {any} owner
 * @param {string} name
 * @param {"get" | "set"} side
 * @param {Wrapper} wrapper
 */
function wrapAccessor(owner, name, side, wrapper) {
  const descriptor = owner && getOwnPropertyDescriptor(owner, name);
  if (descriptor?.[side]) {
    defineProperty(owner, name, { ...descriptor, [side]: new NativeProxy(descriptor[side], { apply: wrapper }) });
  }
}

/**
 * Calls created with each new instance of a global class.
 * @param {string} name
 * @param {(instance: any, args: any[]) => void} created
 */
function wrapClass(name, created) {
  if (!scope[name]) return;
  scope[name] = scope[name].prototype.constructor = new NativeProxy(scope[name], {
    construct(native, args, subclass) {
      const instance = construct(native, args, subclass);
      created(instance, args);
      return instance;
    },
  });
}

/** Returns a weak table that works after the page has changed WeakMap. */
function weakTable() {
  const map = new NativeWeakMap();
  return {
    /** @type {(key: object) => any} */
    get: (key) => apply(weakGet, map, [key]),
    /** @type {(key: object, value: any) => void} */
    set: (key, value) => void apply(weakSet, map, [key, value]),
  };
}

/**
 * Calls act when the agent gives the named order.
 * @param {string} order
 * @param {(event: CustomEvent<string>) => void} act
 */
function obey(order, act) {
  listen(bus, config.channel + order, act);
}
