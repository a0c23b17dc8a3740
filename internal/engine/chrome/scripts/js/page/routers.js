// Frameworks' routers: driving them, and keeping them from fetching pages that nobody has asked for.

const NativeHeaders = Headers;
const NativeResponse = Response;

/** The headers by which routers mark a request as a guess. */
const PREFETCH_HEADER = /^(next-router-(segment-)?prefetch|x-middleware-prefetch):|^(purpose|x-sec-purpose|x-purpose|x-moz):.*(prefetch|preview)/;

let nextHasMoved = false;

/** @param {any[]} args of fetch */
function isPrefetch(args) {
  const headers = args[1]?.headers ?? args[0]?.headers;
  // After each move, the Pages Router sends a HEAD whose answer it ignores, to have the server renew its cache.
  if (nextHasMoved && args[1]?.method === "HEAD" && headers?.["x-nextjs-data"]) return true;
  try {
    return !!headers && [...new NativeHeaders(headers)].some(([name, value]) => PREFETCH_HEADER.test(`${name}:${value}`));
  } catch {
    return false; // fetch will say what is wrong with them
  }
}

/** The header keeps Next's Pages Router from taking the empty answer for the route's data. */
async function declinePrefetch() {
  return new NativeResponse(null, { status: 204, headers: { "x-middleware-cache": "no-cache" } });
}

/**
 * Next watches each of its links, with this margin, only to prefetch those that come into view.
 * @param {IntersectionObserver} observer
 * @param {Element} [element]
 */
function watchesToPrefetch(observer, element) {
  return !!scope.next?.version && element?.localName === "a" && observer.rootMargin === "200px 200px 200px 200px";
}

/** Globals of the frameworks whose prefetches bear no mark, and that spare a visitor who saves data. */
const SPARING_FRAMEWORKS = ["__NUXT__", "useNuxtApp", "__NEXT_DATA__", "__VP_HASH_MAP__", "___gatsby", "docusaurus", "__svelte"];

function hookRouters() {
  obey("next", (event) => {
    nextHasMoved = true;
    scope.next?.router?.replace(event.detail);
  });
  // Any other page is told the truth, since it might show such a visitor less.
  wrapAccessor(scope.NetworkInformation?.prototype, "saveData", "get", (native, self, args) =>
    SPARING_FRAMEWORKS.some((name) => name in window) || apply(native, self, args));
  // On any faster connection, Nuxt fetches its manifest on a guess, a second after each load.
  wrapAccessor(scope.NetworkInformation?.prototype, "effectiveType", "get", (native, self, args) =>
    "__NUXT__" in window || "useNuxtApp" in window ? "slow-2g" : apply(native, self, args));
}
