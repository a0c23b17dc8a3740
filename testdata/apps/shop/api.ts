// The shop's API, as bench/shop serves it.

export interface Card {
  id: number;
  name: string;
  price: string;
  image: string;
}

export interface Home {
  featured: Card[];
  lists: number[];
}

export interface List {
  number: number;
  products: Card[];
  pager: number[];
}

export interface Product extends Card {
  description: string;
  list: number;
  related: Card[];
}

export async function get<T>(path: string, signal?: AbortSignal): Promise<T> {
  const response = await fetch(`/api${path}`, { signal });
  if (!response.ok) throw new Error(`The shop answered ${response.status}.`);
  return response.json();
}

export function setTitle(heading: string): void {
  document.title = `${heading} | Corner Shop`;
}
