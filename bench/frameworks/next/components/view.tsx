import Link from "next/link";
import type { ReactNode } from "react";
import type { Page } from "../../shared/api";
import { CartButton, Offers } from "./interactive";

export function Layout({ children }: { children: ReactNode }) {
  return (
    <>
      <header>
        <Link href="/">Corner Shop</Link>
      </header>
      <main>{children}</main>
      <footer>Free delivery and returns.</footer>
    </>
  );
}

export function View({ page: { path, heading, product, cards, lists } }: { page: Page }) {
  return (
    <>
      <h1>{heading}</h1>
      {product && (
        <section className="product">
          <img src={product.image} alt={product.name} width={240} height={240} />
          <div>
            <p className="price">{product.price}</p>
            <p>{product.description}</p>
            <CartButton id={product.id} />
          </div>
        </section>
      )}
      <ul className="cards">
        {cards.map((card) => (
          <li key={card.id}>
            <Link href={`/product/${card.id}`}>
              <img src={card.image} alt="" width={240} height={240} />
              <strong>{card.name}</strong>
              <span>{card.price}</span>
            </Link>
          </li>
        ))}
      </ul>
      <nav className="pager">
        {lists.map((number) => (
          <Link key={number} href={`/list/${number}`}>
            Page {number}
          </Link>
        ))}
      </nav>
      <Offers key={path} path={path} />
    </>
  );
}
