// Tells where a page's script scrolls to, which is how some pages follow a fragment that names no id.
// The calls count, and not their effect, since a short page can't scroll.

function hookScrolling() {
  wrap(Element.prototype, "scrollIntoView", (native, self, args) => {
    tell("scroll", "", "", `${self?.localName}#${self?.id} ${self?.offsetTop}`);
    return apply(native, self, args);
  });
  for (const owner of [window, Element.prototype]) {
    for (const name of ["scroll", "scrollTo", "scrollBy"]) {
      wrap(owner, name, (native, self, args) => {
        const top = args.length > 1 ? args[1] : args[0]?.top;
        if (typeof top === "number" && top) tell("scroll", "", "", `${top}`);
        return apply(native, self, args);
      });
    }
  }
}
