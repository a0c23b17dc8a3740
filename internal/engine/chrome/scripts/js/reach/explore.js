// Finds what looks clickable, and notes where a click tries to go.

const CONTROLS = "button, summary, a, input[type=button], input[type=submit], input[type=image], [onclick], [aria-haspopup], [aria-expanded]," +
  "[role=link], [role=button], [role=tab], [role=menuitem], [role=treeitem], [role=option]";
const NEVER_CLICKED = "html, body, label, select, option, textarea, video, audio, input:not([type=button], [type=submit], [type=image])";
const DESTRUCTIVE = new RegExp(
  "(?<![a-z])(?:(?:log|sign)[ _-]?(?:out|off)|delete|remove|destroy|erase|trash|discard|deactivate|unsubscribe|revoke|disconnect|" +
  "(?:close|cancel)(?: my| your)? (?:account|subscription|order))(?![a-z])|abmelden|ausloggen|löschen|entfernen|déconne|supprimer|" +
  "cerrar sesión|eliminar|borrar|excluir|uitloggen|verwijder|выйти|удалить|ログアウト|削除|退出|删除|🗑", "i");

const TELLING_ATTRIBUTES = ["id", "class", "name", "href", "alt", "title", "aria-label", "data-testid", "data-action", "formaction", "onclick"];
/** A longer text is a card's, which may mention deleting without doing it. */
const LONGEST_CONTROL_LABEL = 60;

/** The elements that must get no click, also by way of one that holds them. @type {Set<EventTarget>} */
let destructive = new Set();

/** Matches the label of a control that acts, by the rule for links. */
let command = /$^/;
const ASKS_FIRST = /^(onclick=.*confirm\w*\s*\(|[^=]*confirm[^=]*=|[^=]*method=(post|put|patch|delete)$|[^=]*hx-(post|put|patch|delete)=)/im;

/**
 * @param {Element} element
 * @param {boolean} holdsControls then the text and icons inside it speak of those, and not of it
 */
function readsAsDestructive(element, holdsControls) {
  const parts = holdsControls ? [element] : [element, ...element.querySelectorAll("i, svg, img, use")];
  const label = holdsControls ? "" : labelOf(element);
  if (label.length <= LONGEST_CONTROL_LABEL && command.test(label)) return true;
  if (!holdsControls && ASKS_FIRST.test(selectCues(element, label))) return true;
  const words = [label.length <= LONGEST_CONTROL_LABEL ? label : "", ...parts.flatMap((part) => TELLING_ATTRIBUTES.map((name) => part.getAttribute(name)))].join(" ");
  return DESTRUCTIVE.test(words) || DESTRUCTIVE.test(words.replace(/([a-z])([A-Z])/g, "$1 $2"));
}

/** @param {Element[]} clickable in document order */
function findDestructive(clickable) {
  const holders = clickable.filter((element, i) => (element.matches(CONTROLS) ? element.querySelector(CONTROLS) : element.contains(clickable[i + 1] ?? null)));
  const holding = new Set(holders);
  return [...clickable, ...deepAll("a[href]")].filter((element) => readsAsDestructive(element, holding.has(element)));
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

/** Stops clicks on destructive controls, and keeps a link or form from opening a window, where no request could be stopped. */
function guard() {
  guarded = true;
  performance.dispatchEvent(new CustomEvent(config.channel + "explore"));
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    addEventListener(type, (event) => {
      if (!event.composedPath().some((node) => destructive.has(node))) return;
      event.stopImmediatePropagation();
      event.preventDefault();
    }, true);
  }
  addEventListener("click", (event) => {
    const path = event.composedPath().filter((node) => node instanceof Element);
    const link = path.find((element) => element.matches("a[href], area[href]"));
    if (link?.matches("[download]")) event.preventDefault();
    link?.setAttribute("target", "_self");
  }, true);
  addEventListener("submit", (event) => {
    event.submitter?.removeAttribute("formtarget");
    Element.prototype.setAttribute.call(event.target, "target", "_self");
  }, true);
}

/**
 * Returns the names of the elements worth a click.
 * @param {string} commandPattern
 */
agent.candidates = (commandPattern) => {
  command = new RegExp(commandPattern, "iu");
  if (!guarded) guard();
  sweep();
  const clickable = deepAll("*").filter(looksClickable);
  const avoided = findDestructive(clickable);
  destructive = new Set(avoided);
  offered = named(clickable.filter((element) => !avoided.some((control) => control.contains(element))));
  return [...offered.keys()];
};

/** Returns the addresses that the page has tried since the last call, and its own. */
agent.attempts = () => ({ attempts: ledger.attempts.splice(0), url: location.href });
