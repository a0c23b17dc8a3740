// What the framework shops read from bench/shop. Every page has one shape, so each framework needs one view.
import type { Card, Home, List, Product } from "../../../testdata/apps/shop/api";

export type { Card };

export interface Page {
  path: string;
  heading: string;
  title: string;
  cards: Card[];
  lists: number[];
  product?: Product;
}

async function get<T>(url: string): Promise<T> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`The shop answered ${response.status} for ${url}.`);
  return response.json() as Promise<T>;
}

const apiPath = (path: string) => (path === "/" ? "/home" : path);

/** The origin is that of the API during a build, and empty in a browser. */
export async function getPage(origin: string | undefined, path: string): Promise<Page> {
  const data = await get<Home | List | Product>(`${origin ?? ""}/api${apiPath(path)}`);
  const named = (heading: string) => ({ path, heading, title: `${heading} | Corner Shop` });
  if ("featured" in data) return { ...named("Featured"), cards: data.featured, lists: data.lists };
  if ("pager" in data) return { ...named(`Products, page ${data.number}`), cards: data.products, lists: data.pager };
  return { ...named(data.name), cards: data.related, lists: [data.list], product: data };
}

/** Offers are fetched after hydration, so no document has their links. */
export function getOffers(path: string): Promise<Card[]> {
  return get(`/api/offers${apiPath(path)}`);
}

/** Lists every page that a build has to render. */
export function getPaths(origin: string | undefined): Promise<string[]> {
  return get(`${origin}/api/paths`);
}

/** Lists the last segments of the pages in a section. */
export async function getIds(origin: string | undefined, section: "list" | "product"): Promise<string[]> {
  const prefix = `/${section}/`;
  return (await getPaths(origin)).filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
}
