// Finds what looks clickable, and notes where a click tries to go.

const CONTROLS = "button, summary, a, input[type=button], input[type=submit], input[type=image], [onclick], [aria-haspopup], [aria-expanded]," +
  "[role=link], [role=button], [role=tab], [role=menuitem], [role=treeitem], [role=option]";
const NEVER_CLICKED = "html, body, label, select, option, textarea, video, audio, input:not([type=button], [type=submit], [type=image])";
const DESTRUCTIVE = new RegExp(
  "(?<![a-z])(?:(?:log|sign)[ _-]?(?:out|off)|delete|remove|destroy|erase|trash|discard|deactivate|unsubscribe|revoke|disconnect|" +
  "(?:close|cancel)(?: my| your)? (?:account|subscription|order))(?![a-z])|abmelden|ausloggen|löschen|entfernen|déconne|supprimer|" +
  "cerrar sesión|eliminar|borrar|excluir|uitloggen|verwijder|выйти|удалить|ログアウト|削除|退出|删除|🗑", "i");

/** @param {Element} element */
function readsAsDestructive(element) {
  const marks = [element, ...element.querySelectorAll("i, svg, img, use")].flatMap((part) =>
    ["id", "class", "name", "href", "alt", "aria-label", "data-testid", "data-action", "formaction", "onclick"].map((name) => part.getAttribute(name)));
  // A card's text may mention deleting, and may hold a button for it; the click lands on whatever is in its middle.
  const label = labelOf(element);
  const words = `${label.length <= 60 && !element.querySelector(CONTROLS) ? label : ""} ${marks.join(" ")}`;
  return DESTRUCTIVE.test(words) || DESTRUCTIVE.test(words.replace(/([a-z])([A-Z])/g, "$1 $2"));
}

/** @param {Element} element */
function listensForClicks(element) {
  return !element.dispatchEvent(new CustomEvent(config.channel + "listens", { composed: true, cancelable: true }));
}

/** @param {Element} element */
function startsPointerCursor(element) {
  const parent = element.parentElement ?? /** @type {ShadowRoot} */ (element.getRootNode()).host;
  return getComputedStyle(element).cursor === "pointer" && (!parent || getComputedStyle(parent).cursor !== "pointer");
}

/** @param {Element} element */
function isPlainLink(element) {
  const href = element.closest("a[href]")?.getAttribute("href");
  return href !== undefined && href !== null && !/^\s*(#!?\s*$|javascript:|$)/i.test(href);
}

/** @param {Element} element */
function looksClickable(element) {
  if (element.matches(NEVER_CLICKED) || isPlainLink(element) || !canBeClicked(element)) return false;
  return element.matches(CONTROLS) || listensForClicks(element) || startsPointerCursor(element);
}

let guarded = false;

/** Keeps a link or form from opening a window, where no request could be stopped. */
function guardWindows() {
  guarded = true;
  performance.dispatchEvent(new CustomEvent(config.channel + "explore"));
  addEventListener("click", (event) => {
    const path = event.composedPath().filter((node) => node instanceof Element);
    const control = path.find((element) => element.matches(CONTROLS));
    if (control && readsAsDestructive(control)) {
      event.stopImmediatePropagation();
      event.preventDefault();
    }
    const link = path.find((element) => element.matches("a[href], area[href]"));
    if (link?.matches("[download]")) event.preventDefault();
    link?.setAttribute("target", "_self");
  }, true);
  addEventListener("submit", (event) => {
    event.submitter?.removeAttribute("formtarget");
    Element.prototype.setAttribute.call(event.target, "target", "_self");
  }, true);
}

/** Returns the names of the elements worth a click. */
agent.candidates = () => {
  if (!guarded) guardWindows();
  sweep();
  const clickable = deepAll("*").filter(looksClickable);
  const destructive = clickable.filter(readsAsDestructive);
  offered = named(clickable.filter((element) => !destructive.some((control) => control.contains(element))));
  return [...offered.keys()];
};

/** Returns the addresses that the page has tried since the last call, and its own. */
agent.attempts = () => ({ attempts: ledger.attempts.splice(0), url: location.href });
