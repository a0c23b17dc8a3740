// Gives a new document the storage that the crawl has gathered in other tabs and browsers. It is a bundle of its own.

/**
 * An item that a page has changed meanwhile is left alone.
 * @param {{origin: string, session?: boolean, name: string, before: string | null, value: string | null}[]} writes
 */
function writeStorage(writes) {
  for (const { origin, session, name, before, value } of writes) {
    if (origin !== location.origin) continue;
    try {
      const area = session ? sessionStorage : localStorage;
      if (area.getItem(name) !== before) continue;
      if (value === null) area.removeItem(name);
      else area.setItem(name, value);
    } catch {
      // A sandboxed frame has no storage.
    }
  }
}
