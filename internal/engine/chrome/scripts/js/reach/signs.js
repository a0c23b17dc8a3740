// Signs that a page has more links than it shows.

const MORE_BUTTON = /^(?:(?:load|show|view|see) (?:\d+ )?(?:more|all|older)\b.{0,20}|more(?: results| items)?|next(?: page)?\W*)$/i;

agent.signs = () => {
  sweep();
  const more = deepAll("button, [role=button], a, input[type=button]")
    .find((control) => !isPlainLink(control) && MORE_BUTTON.test(labelOf(control)) && canBeClicked(control));
  return {
    moreButton: more?.textContent?.replace(/\s+/g, " ").trim() ?? "",
    loginForm: deepAll("input[type=password]").some(canBeClicked),
    scriptedControls: view.linkCount === 0 && deepAll("button, [role=link], [onclick]").some(canBeClicked),
  };
};

/**
 * Jumps to the end, and reports whether new links come.
 * @param {number} maxWait in milliseconds
 */
agent.growsOnScroll = async (maxWait) => {
  const hrefs = () => (sweep(), deepAll("a[href]").map((link) => link.getAttribute("href")));
  const before = new Set(hrefs());
  if (!agent.jump(true)) return false;
  await drained({ site: "", kinds: ["interval"], keys: [], ids: [], maxWait, refresh: 0, forceLoad: false });
  return hrefs().some((href) => !before.has(href));
};
