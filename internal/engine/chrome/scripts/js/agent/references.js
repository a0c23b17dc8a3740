// What the document points to and can be pointed at. internal/web/content reads plain HTML by the same rules.

const WORDLESS_ELEMENTS = new Set("audio button canvas embed form iframe input object select svg table textarea video".split(" "));

/** The attributes that name a file, by element, each with the list that it goes in. @type {Map<string, ["images" | "media" | "frames", string][]>} */
const FILE_ATTRIBUTES = new Map([
  ["img", [["images", "src"], ["images", "srcset"], ["images", "data-src"], ["images", "data-srcset"]]],
  ["source", [["images", "srcset"], ["images", "data-srcset"], ["media", "src"]]],
  ["video", [["images", "poster"], ["media", "src"]]],
  ["audio", [["media", "src"]]],
  ["track", [["media", "src"]]],
  ["image", [["images", "href"], ["images", "xlink:href"]]],
  ["use", [["images", "href"], ["images", "xlink:href"]]],
  ["iframe", [["frames", "src"]]],
  ["frame", [["frames", "src"]]],
  ["embed", [["frames", "src"]]],
  ["object", [["frames", "data"]]],
]);

/** The address that the tab had when each script and stylesheet was first seen. An app keeps them when it moves on. @type {WeakMap<Element, string>} */
const firstSeenAt = new WeakMap();

agent.references = () => {
  /** @type {Record<"anchors" | "links" | "code" | "leftovers" | "outline" | "styles" | "scrolls", string[]>} */
  const found = { anchors: [], links: [], code: [], leftovers: [], outline: [], styles: [], scrolls: [...ledger.scrolls] };
  /** @type {Record<"images" | "media" | "frames", string[][]>} */
  const files = { images: [], media: [], frames: [] };
  /** @type {Record<string, string[][]>} */
  const referrers = Object.create(null);
  const here = location.href;
  if (location.hash && scrollY) found.scrolls.push(`at ${scrollY}`);
  for (const root of allRoots()) {
    for (const element of root.querySelectorAll("*")) {
      const name = element instanceof HTMLFormElement ? "form" : element.localName;
      const id = attributeOf(element, "id");
      if (id) found.anchors.push(id);
      for (const [list, attribute] of FILE_ATTRIBUTES.get(name) ?? []) {
        if (attributeOf(element, attribute)) files[list].push([attribute, attributeOf(element, attribute)]);
      }
      const policy = name === "a" || name === "area" ? "" : attributeOf(element, "referrerpolicy");
      for (const attribute of policy ? ["src", "srcset", "data-src", "data-srcset", "href"] : []) {
        if (attributeOf(element, attribute)) (referrers[policy] ??= []).push([attribute, attributeOf(element, attribute)]);
      }
      const style = name === "style" ? (element.textContent ?? "") : attributeOf(element, "style");
      if (style && /url\(|@import|image-set\(/i.test(style)) found.styles.push(style);
      if (name === "a" || name === "area") {
        if (name === "a" && attributeOf(element, "name")) found.anchors.push(attributeOf(element, "name"));
        if (window !== top) found.links.push(attributeOf(element, "href"));
      } else if (name === "link" && /icon(-precomposed)?(\s|$)/i.test(attributeOf(element, "rel"))) {
        if (attributeOf(element, "href")) files.images.push(["href", attributeOf(element, "href")]);
      } else if (name === "script" || name === "link") {
        const isSheet = /(^|\s)stylesheet(\s|$)/i.test(attributeOf(element, "rel"));
        const address = name === "script" ? attributeOf(element, "src") : isSheet && attributeOf(element, "href");
        if (!firstSeenAt.has(element)) firstSeenAt.set(element, here);
        if (address) (firstSeenAt.get(element) === here ? found.code : found.leftovers).push(address);
      } else if (WORDLESS_ELEMENTS.has(name)) {
        found.outline.push(name === "input" ? "input:" + attributeOf(element, "type").toLowerCase() : name);
      }
    }
  }
  return { ...found, ...files, referrers, url: here, base: document.baseURI, encoding: document.characterSet };
};
