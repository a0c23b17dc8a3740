import { Link } from "react-router";
import type { Card } from "../api";
import { useTitle } from "./hooks";

export function Status({ error }: { error?: string }) {
  return <p role="status">{error ?? "Loading…"}</p>;
}

export function Heading({ text }: { text: string }) {
  useTitle(text);
  return <h1>{text}</h1>;
}

export function Cards({ cards }: { cards: Card[] }) {
  return (
    <ul className="cards">
      {cards.map((card) => (
        <li key={card.id}>
          <Link to={`/product/${card.id}`}>
            <img src={card.image} alt="" width={240} height={240} />
            <strong>{card.name}</strong>
            <span>{card.price}</span>
          </Link>
        </li>
      ))}
    </ul>
  );
}

export function Pager({ lists }: { lists: number[] }) {
  return (
    <nav className="pager">
      {lists.map((number) => (
        <Link key={number} to={`/list/${number}`}>
          Page {number}
        </Link>
      ))}
    </nav>
  );
}
