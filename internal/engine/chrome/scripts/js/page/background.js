// Work that the browser does off the page's thread, where a drained task queue shows nothing.

/** Methods whose promise settles by itself, by the class that has them. */
const TASKS = {
  BaseAudioContext: "decodeAudioData",
  Blob: "arrayBuffer bytes text",
  Cache: "add addAll delete keys match matchAll put",
  CacheStorage: "delete has keys match open",
  CookieStore: "delete get getAll set",
  Document: "hasStorageAccess",
  FileSystemDirectoryHandle: "getDirectoryHandle getFileHandle removeEntry",
  FileSystemFileHandle: "createWritable getFile",
  FileSystemWritableFileStream: "close write",
  GPU: "requestAdapter",
  IDBFactory: "databases",
  LockManager: "query",
  MediaCapabilities: "decodingInfo",
  MediaDevices: "enumerateDevices",
  Navigator: "getBattery requestMediaKeySystemAccess",
  NavigatorUAData: "getHighEntropyValues",
  OfflineAudioContext: "startRendering",
  OffscreenCanvas: "convertToBlob",
  Permissions: "query",
  PushManager: "getSubscription permissionState",
  ServiceWorkerContainer: "getRegistration getRegistrations",
  ServiceWorkerRegistration: "unregister update",
  StorageManager: "estimate getDirectory persist persisted",
  SubtleCrypto: "decrypt deriveBits deriveKey digest encrypt exportKey generateKey importKey sign unwrapKey verify wrapKey",
  Worklet: "addModule",
};

function hookTasks() {
  /** @type {Wrapper} */
  const task = (native, self, args) => during(apply(native, self, args), "task");
  for (const [owner, names] of Object.entries(TASKS)) {
    for (const name of names.split(" ")) wrap(scope[owner]?.prototype, name, task);
  }
  for (const name of ["compile", "instantiate", "compileStreaming", "instantiateStreaming"]) wrap(scope.WebAssembly, name, task);
  wrap(scope.PublicKeyCredential, "isUserVerifyingPlatformAuthenticatorAvailable", task);
  wrap(window, "createImageBitmap", task);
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
  for (const name of ["open", "deleteDatabase"]) wrap(IDBFactory.prototype, name, until("success", "error", "blocked"));
  wrap(IDBDatabase.prototype, "transaction", until("complete", "abort"));
  for (const form of ["Text", "ArrayBuffer", "DataURL", "BinaryString"]) wrap(FileReader.prototype, "readAs" + form, until("loadend"));
}

/** Covers what may never come, such as a lock that another tab keeps, or a font from a stalled server. */
function hookWishes() {
  /** @type {Wrapper} */
  const wish = (native, self, args) => during(apply(native, self, args), "wish", callSite(0));
  wrap(FontFace.prototype, "load", wish);
  const fontSet = Object.getPrototypeOf(document.fonts);
  wrap(fontSet, "load", wish);
  wrapAccessor(fontSet, "ready", "get", (native, self, args) => {
    const ready = apply(native, self, args);
    during(ready, "wish", callSite(0));
    return ready;
  });
  // The promise lasts for as long as the lock is held, which may be for ever, so the grant ends the wish.
  wrap(scope.LockManager?.prototype, "request", (native, self, args) => {
    const granted = args[args.length - 1];
    if (typeof granted !== "function") return apply(native, self, args);
    const end = begin("wish", callSite(0));
    args[args.length - 1] = (/** @type {Lock | null} */ lock) => (end(), granted(lock));
    return apply(native, self, args);
  });
}

/** Covers what only a tab that is drawn gets an answer to. */
function hookFrameWork() {
  wrap(scope.Notification, "requestPermission", (native, self, args) => during(apply(native, self, args), "frame"));
  wrap(Geolocation.prototype, "getCurrentPosition", (native, self, args) => {
    const end = begin("frame");
    /** @type {(callback?: Function) => (result: unknown) => void} */
    const ending = (callback) => (result) => (end(), callback?.(result));
    return apply(native, self, [ending(args[0]), ending(args[1]), args[2]]);
  });
  wrap(HTMLCanvasElement.prototype, "toBlob", (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== "function") return apply(native, self, args);
    args[0] = (/** @type {Blob | null} */ blob) => (end(), callback(blob));
    apply(native, self, args);
    const end = begin("frame");
  });
  for (const observer of [IntersectionObserver, ResizeObserver]) {
    wrap(observer.prototype, "observe", (native, self, args) => {
      if (watchesToPrefetch(self, args[0])) return;
      tell("observe", "", "", callSite(0));
      if (observer === IntersectionObserver && args[0] instanceof Element) {
        apply(nativeDispatch, args[0], [new NativeCustomEvent(config.channel + "watched", { composed: true })]);
      }
      return apply(native, self, args);
    });
  }
}
