import { defineComponent, h, ref } from "vue";
import type { Product } from "../api";
import { addToCart, cartItems } from "../cart";
import { Cards, Heading, Pager, Status } from "./components";
import { useData } from "./data";

export default defineComponent(
  (props: { id: string }) => {
    const { data, error } = useData<Product>(() => `/product/${props.id}`);
    const inCart = ref(cartItems().length);
    return () => {
      const product = data.value;
      if (!product) return h(Status, { error: error.value });
      return [
        h(Heading, { text: product.name }),
        h("section", { class: "product" }, [
          h("img", { src: product.image, alt: product.name, width: 240, height: 240 }),
          h("div", [
            h("p", { class: "price" }, product.price),
            h("p", product.description),
            h("button", { onClick: () => (inCart.value = addToCart(product.id)) }, `Add to cart (${inCart.value})`),
          ]),
        ]),
        h("h2", "You may also like"),
        h(Cards, { cards: product.related }),
        h(Pager, { lists: [product.list] }),
      ];
    };
  },
  { props: ["id"] },
);
