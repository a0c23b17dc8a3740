"use client";

import Link from "next/link";
import { useEffect, useState } from "react";
import { addToCart } from "../../../../testdata/apps/shop/cart";
import { type Card, getOffers } from "../../shared/api";

export function CartButton({ id }: { id: number }) {
  return <button onClick={() => addToCart(id)}>Add to cart</button>;
}

export function Offers({ path }: { path: string }) {
  const [offers, setOffers] = useState<Card[]>();
  useEffect(() => void getOffers(path).then(setOffers), [path]);
  if (!offers) return null;
  return (
    <aside className="offers pager">
      {offers.map((card) => (
        <Link key={card.id} href={`/product/${card.id}`}>
          {card.name}
        </Link>
      ))}
    </aside>
  );
}
