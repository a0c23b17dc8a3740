// A tiny single-page app. Its HTML has no links: each route fetches its data and draws them.

/** @typedef {{id: number, title: string, publisher: string, price: string, shelf: string, blurb: string}} Book */

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {Book[]} books */
function bookList(books) {
  return h("ul", { class: "books" }, ...books.map((book) =>
    h("li", {}, h("a", { class: "book", href: `/books/${book.id}` }, book.title), h("p", {}, book.publisher))));
}

/**
 * @param {string} path
 * @returns {Promise<[title: string, ...content: Node[]]>}
 */
async function view(path) {
  /** @type {Book[]} */
  const books = await (await fetch("/api/books.json")).json();
  const [, section, name] = path.split("/");
  const book = books.find(({ id }) => section === "books" && String(id) === name);
  const shelf = books.filter((book) => section === "shelves" && book.shelf === name);
  if (path === "/") return ["New this week", bookList(books.slice(0, 6))];
  if (shelf.length) return [`The ${name} shelf`, bookList(shelf)];
  if (book) {
    const neighbours = books.filter((other) => other.shelf === book.shelf && other !== book);
    return [book.title, h("p", { class: "publisher" }, book.publisher), h("p", {}, book.blurb), h("p", { class: "price" }, book.price), bookList(neighbours)];
  }
  if (path === "/about") return ["About us", h("p", {}, (await import("./about.js")).story)];
  return ["No such page"];
}

const main = h("main", {});

async function route() {
  const [title, ...content] = await view(location.pathname);
  document.title = `${title} · Marginalia`;
  main.replaceChildren(h("h1", {}, title), ...content);
}

document.body.append(
  h("header", {}, h("a", { href: "/" }, "Marginalia"),
    ...["fiction", "science", "travel"].map((shelf) => h("a", { class: "shelf", href: `/shelves/${shelf}` }, shelf)),
    h("a", { href: "/about" }, "about")),
  main,
  h("footer", {}, h("a", { href: "mailto:shop@example.com" }, "Write to us"), h("a", { href: "https://social.example/marginalia" }, "Follow us"),
    h("a", { href: "/about?utm_source=footer" }, "Our story")),
);
addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (link?.origin !== location.origin) return;
  event.preventDefault();
  history.pushState({}, "", link.href);
  route();
});
addEventListener("popstate", route);
addEventListener("load", route);
