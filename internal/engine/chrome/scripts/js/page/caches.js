// What a page asks for depends on the caches that earlier pages have left in storage, and a replay has its pages in another order.
// So while archiving or replaying, a large item lasts only as long as its document. It is a bundle of its own.

function keepCachesToDocument() {
  const smallestCache = 32 << 10;
  const { getItem, setItem, removeItem } = Storage.prototype;
  /** @type {WeakMap<Storage, Map<string, string | null>>} */
  const areas = new WeakMap();
  const ownItems = (/** @type {Storage} */ area) => {
    const items = areas.get(area) ?? new Map();
    areas.set(area, items);
    return items;
  };
  Storage.prototype.getItem = function (/** @type {string} */ name) {
    const own = ownItems(this).get(String(name));
    return own === undefined ? getItem.call(this, name) : own;
  };
  Storage.prototype.setItem = function (/** @type {string} */ name, /** @type {string} */ value) {
    if (String(value).length >= smallestCache) return void ownItems(this).set(String(name), String(value));
    ownItems(this).delete(String(name));
    setItem.call(this, name, value);
  };
  Storage.prototype.removeItem = function (/** @type {string} */ name) {
    if ((getItem.call(this, name) ?? "").length >= smallestCache) return void ownItems(this).set(String(name), null);
    ownItems(this).delete(String(name));
    removeItem.call(this, name);
  };
}
