// Finds the controls that lead to the rest of a list.

const NEXT_WORDS = "next|older|weiter|nächste\\p{L}*|suivante?s?|siguientes?|seguinte|próxim[ao]|successiv[ao]|avanti|volgende|nästa|næste|neste|" +
  "seuraava|następn[ay]|další|sonraki|след\\p{L}*|далее|впер[её]д|次へ|次のページ|下一页|下一頁|다음";
const PAGE_WORDS = "page|seite|página|pagina|sida|side|sivu|strona|sayfa|страница";
const NEXT_LABEL = new RegExp(`^(go to )?(the )?((${PAGE_WORDS}) )?(${NEXT_WORDS})` +
  `( (\\d+|${PAGE_WORDS}|posts|entries|results|items|products|articles|stories|records|rows)){0,3}((?<=${PAGE_WORDS})(,| \\().*)?$`, "iu");
const MORE_LABEL = new RegExp("^((load|show|view|see) (\\d+ )?(more|older|next)\\b.{0,30}|more( \\p{L}+s)?|(mehr|weitere) .{0,20}(laden|anzeigen)|" +
  "mehr (laden|anzeigen)|(voir|afficher|charger) plus.{0,20}|(ver|cargar|mostrar|carregar) (más|mais).{0,20}|(mostra|carica) (altri|altro|di più).{0,20}|" +
  "meer laden|toon meer|(показать|загрузить) ещ[её].{0,20}|もっと見る|加载更多|더 ?보기)$", "iu");
/** What has a Next of its own, which turns no page. A gallery may also be a list. */
const NO_PAGER = ':is([class*="carousel" i], [class*="slider" i], [class*="swiper" i], [class*="slick" i], [class*="calendar" i], ' +
  '[class*="datepicker" i], [aria-roledescription], [role=dialog]):not(html, body, :has(main))';
const GALLERY = '[class*="gallery" i]:not(html, body, :has(main, h1))';
const IN_PAGER = '[class*="pag" i]:not(html, body), [id*="pag" i]:not(html, body), nav';

/** @param {Element} control */
function labelsOf(control) {
  const icon = control.querySelector("[alt], [aria-label]");
  return [control.textContent, icon?.getAttribute("alt"), icon?.getAttribute("aria-label"), ...["aria-label", "title", "value", "alt"].map((name) => control.getAttribute(name))]
    .map((label) => label?.replace(/\s+/g, " ").trim() ?? "").filter(Boolean);
}

/**
 * Returns the number of a page that a label names, or NaN.
 * @param {string | null | undefined} label
 */
const pageNumberIn = (label) => Number(label?.replace(/you're (currently reading|on)|current|page|[|·,()[\]]/gi, "").trim() || NaN);

/** @param {Element} control */
const isEllipsis = (control) => /^\s*(…|\.{3})\s*$/.test(control.textContent ?? "");

/**
 * Knows the number after that of the current page, which is marked or is no link. Dots that stand there lead to the next numbers.
 * @param {Element} control
 */
function isNextNumber(control) {
  let cell = control;
  while (cell.parentElement?.textContent?.trim() === control.textContent?.trim() && cell.parentElement) cell = cell.parentElement;
  let before = cell.previousSibling;
  while (before && !/\d/.test(before.textContent ?? "")) before = before.previousSibling;
  const current = pageNumberIn(before?.textContent);
  if (!(current > 0) || !isEllipsis(control) && pageNumberIn(control.textContent) !== current + 1) return false;
  if (!(before instanceof Element)) return true;
  const marks = '[aria-current]:not([aria-current=false]), [class*="active" i], [class*="current" i], [class*="selected" i], .disabled, :disabled';
  const has = (/** @type {string} */ selector) => before.matches(selector) || before.querySelector(selector) !== null;
  return has(marks) || !has("a[href], button, [role=button]");
}

/**
 * Returns 0 for a control that does not lead on, and otherwise more for a surer one.
 * @param {Element} control
 */
function rankAsPager(control) {
  const labels = labelsOf(control);
  const words = labels.map((label) => label.replace(/^[^\p{L}\d]+|[^\p{L}\d]+$/gu, ""));
  if (/(^|\s)next(\s|$)/i.test(attributeOf(control, "rel"))) return 7;
  if (words.some((label) => NEXT_LABEL.test(label))) return 6;
  if (pageNumberIn(control.textContent) >= 0 || isEllipsis(control)) return isNextNumber(control) ? 5 : 0;
  if (labels.some((label) => /^[›>→❯⟩]$/.test(label))) return 4;
  const names = `${attributeOf(control, "class")} ${control.parentElement?.getAttribute("class")} ${attributeOf(control, "id")}`;
  if (/(^|[^a-z])next([^a-z]|page|$)|Next(?![a-z])/.test(names) && control.closest(IN_PAGER) && (words[0] ?? "").length < 20) return 4;
  if (words.some((label) => MORE_LABEL.test(label)) && !control.closest("nav, aside, header, [role=navigation], [aria-haspopup]")) {
    return /load|laden|carg|charg|caric/i.test(words.join()) ? 3 : 2;
  }
  return labels.some((label) => /^(»|>>)$/.test(label)) ? 1 : 0;
}

/** Returns a link for a page that names its next one only in its head, or out of sight. */
function unseenPager() {
  const next = document.querySelector("link[rel~=next][href], a[rel~=next][href]");
  if (!(next instanceof HTMLLinkElement || next instanceof HTMLAnchorElement) || next.closest(`${NO_PAGER}, .disabled, [aria-disabled=true]`)) return null;
  return Object.assign(document.createElement("a"), { href: next.href });
}

agent.heading = () => `${document.title} ${document.querySelector("h1")?.textContent ?? ""}`;

/** Offers the controls, the surest first, each with its address if it is a link to another page. */
agent.pagers = () => {
  sweep();
  const hrefOf = (/** @type {Element} */ control) => (isPlainLink(control) && control.closest("a")?.href) || "";
  const ranked = deepAll("a, button, [role=button], [role=link], [onclick], input[type=button], input[type=submit], input[type=image], li[tabindex]")
    .map((control) => ({ control, rank: rankAsPager(control) }))
    .filter(({ control, rank }) => rank && canBeClicked(control) && !control.closest(NO_PAGER) && hrefOf(control) !== location.href)
    .filter(({ control, rank }) => !control.closest(GALLERY) || hrefOf(control) || rank === 5 || rank === 3);
  const isListsOwn = (/** @type {{control: Element, rank: number}} */ { control, rank }) => {
    if (rank !== 2 && rank !== 3) return true;
    // What each item has is about that item, and a link to more that has no number leads to another list.
    const alike = ranked.filter((other) => labelOf(other.control) === labelOf(control));
    return alike.length < 3 && (rank === 3 || !hrefOf(control) || /\d|\?/.test(hrefOf(control).slice(location.origin.length)));
  };
  const controls = ranked.filter(isListsOwn).reverse().sort((a, b) => b.rank - a.rank).map(({ control }) => control);
  const unseen = controls.length ? null : unseenPager();
  offered = named(unseen ? [unseen] : controls);
  // The next page is to be read in this tab.
  for (const control of controls) if (hrefOf(control) && control.closest("a[target]")) control.closest("a")?.removeAttribute("target");
  return [...offered].map(([name, control]) => ({ name, href: hrefOf(control), isSure: rankAsPager(control) > 4, isUnseen: control === unseen }));
};
