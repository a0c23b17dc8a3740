// A frame's first document can hand its window on to the next one, so the hooks may be in place already.
if (apply(nativeDispatch, bus, [new NativeCustomEvent(config.channel + "hooked", { cancelable: true })])) {
  listen(bus, config.channel + "hooked", (event) => event.preventDefault());
  hookTimers();
  hookTasks();
  hookWishes();
  hookFrameWork();
  hookAnimations();
  hookRequests();
  hookRouters();
  hookStreams();
  hookServiceWorkers();
  hookShadowRoots();
  hookStorage();
  hookVisibility();
  hookPopups();
  if (location.hash) hookScrolling();
  if (!config.images) hookImages();
  if (config.evidence) hookEvidence();
  if (config.explore) hookClicks();
}
