// Data requests, streams and workers. Scripts and documents are seen through the protocol instead.

function hookRequests() {
  wrap(window, "fetch", (native, self, args) => {
    if (isPrefetch(args)) return declinePrefetch();
    const response = apply(native, self, args);
    if (args[1]?.body || args[0]?.method === "POST") tell("post", "", "", `${args[0]?.url ?? args[0]}`);
    // A beacon's answer can't be read, so it can't draw anything.
    if (args[1]?.keepalive && args[1].mode === "no-cors") return response;
    return during(response, "request", `${args[0]?.url ?? args[0]}`);
  });
  for (const name of ["json", "text", "arrayBuffer", "blob", "bytes", "formData"]) {
    wrap(Response.prototype, name, (native, self, args) => during(apply(native, self, args), "body", self.url));
  }
  /** @type {Wrapper} */
  const streaming = (native, self, args) => during(apply(native, self, args), "stream");
  wrap(ReadableStreamDefaultReader.prototype, "read", streaming);
  wrap(ReadableStreamBYOBReader.prototype, "read", streaming);
  wrap(ReadableStream.prototype, "pipeTo", streaming);
  for (const name of ["values", Symbol.asyncIterator]) {
    wrap(ReadableStream.prototype, name, (native, self, args) => {
      const iterator = apply(native, self, args);
      wrap(iterator, "next", streaming);
      return iterator;
    });
  }

  const opened = weakTable();
  wrap(XMLHttpRequest.prototype, "open", (native, self, args) => {
    const result = apply(native, self, args);
    opened.get(self)?.end?.(); // opening again drops the request without an event
    opened.set(self, { url: `${args[1]}` });
    return result;
  });
  wrap(XMLHttpRequest.prototype, "send", (native, self, args) => {
    const request = opened.get(self);
    if (!request || request.end) return apply(native, self, args);
    if (args[0]) tell("post", "", "", request.url);
    request.end = begin("request", request.url);
    listen(self, "loadend", () => self.readyState % 4 === 0 && request.end());
    try {
      return apply(native, self, args);
    } catch (error) {
      request.end();
      throw error;
    }
  });
}

/** How many messages in a row may each be taken for a greeting or a progress report. */
const MOST_PRELUDES = 4;

function hookStreams() {
  const channels = weakTable();

  /**
   * A channel counts until its first message, and for a short time after the page has sent one.
   * An answer that draws no link may be a mere greeting, so the next message gets a moment too.
   * @param {EventTarget} channel
   * @param {any[]} args of the constructor
   */
  function watch(channel, args) {
    const url = `${args[0]}`;
    const site = callSite(0);
    // A worker's own requests are out of sight.
    if (!("url" in channel)) tell("input", "", "", url);
    const closed = begin("open", url);
    let opening = begin("stream", url);
    let reply = () => {};
    let preludes = 0;
    const state = {
      ask() {
        reply();
        reply = begin("reply", url);
        preludes = 0;
      },
      heard() {
        opening();
        reply();
        if (preludes++ < MOST_PRELUDES) opening = begin("sequel", site);
      },
      close: () => (opening(), reply(), closed()),
    };
    channels.set(channel, state);
    listen(channel, "message", state.heard);
    listen(channel, "error", state.close);
    listen(channel, "close", state.close);
  }
  /** @type {Wrapper} */
  const asking = (native, self, args) => (channels.get(self)?.ask(), apply(native, self, args));
  /** @type {Wrapper} */
  const closing = (native, self, args) => (channels.get(self)?.close(), apply(native, self, args));

  wrap(WebSocket.prototype, "send", (native, self, args) => (config.explore && exploring ? undefined : asking(native, self, args)));
  wrap(Worker.prototype, "postMessage", asking);
  wrap(WebSocket.prototype, "close", closing);
  wrap(EventSource.prototype, "close", closing);
  wrap(Worker.prototype, "terminate", closing);
  // An event stream's messages have the names that the page listens for.
  EventSource.prototype.addEventListener = function (/** @type {any[]} */ ...args) {
    if (args[0] !== "open" && channels.get(this)) listen(this, args[0], channels.get(this).heard);
    apply(nativeListen, this, args);
  };
  for (const name of ["WebSocket", "EventSource", "Worker"]) wrapClass(name, watch);
  wrapClass("SharedWorker", ({ port }, args) => (watch(port, args), wrap(port, "postMessage", asking)));
}

function hookServiceWorkers() {
  wrap(window.ServiceWorker?.prototype, "postMessage", (native, self, args) => {
    apply(native, self, args);
    apply(nativeListen, navigator.serviceWorker, ["message", begin("wish", callSite(0)), { once: true }]);
  });
  wrap(window.ServiceWorkerContainer?.prototype, "register", (native, self, args) => {
    tell("flag", "serviceWorker");
    const registered = apply(native, self, args);
    const end = begin("stream", `${args[0]}`);
    apply(nativeThen, registered, [
      (/** @type {ServiceWorkerRegistration} */ registration) => {
        const worker = registration.installing ?? registration.waiting;
        if (!worker || registration.active) return end();
        listen(worker, "statechange", () => (worker.state === "activated" || worker.state === "redundant") && end());
      },
      end,
    ]);
    return registered;
  });
}
