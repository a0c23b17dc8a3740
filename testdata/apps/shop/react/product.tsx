import { useState } from "react";
import { useParams } from "react-router";
import type { Product } from "../api";
import { addToCart, cartItems } from "../cart";
import { Cards, Heading, Pager, Status } from "./components";
import { useData } from "./hooks";

export default function ProductPage() {
  const { data, error } = useData<Product>(`/product/${useParams().id}`);
  const [inCart, setInCart] = useState(() => cartItems().length);
  if (!data) return <Status error={error} />;
  return (
    <>
      <Heading text={data.name} />
      <section className="product">
        <img src={data.image} alt={data.name} width={240} height={240} />
        <div>
          <p className="price">{data.price}</p>
          <p>{data.description}</p>
          <button onClick={() => setInCart(addToCart(data.id))}>Add to cart ({inCart})</button>
        </div>
      </section>
      <h2>You may also like</h2>
      <Cards cards={data.related} />
      <Pager lists={[data.list]} />
    </>
  );
}
