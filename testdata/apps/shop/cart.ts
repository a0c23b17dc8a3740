const key = "cart";

export function cartItems(): number[] {
  return JSON.parse(localStorage.getItem(key) ?? "[]");
}

/** Returns the new number of items. */
export function addToCart(id: number): number {
  const items = [...cartItems(), id];
  localStorage.setItem(key, JSON.stringify(items));
  return items.length;
}
