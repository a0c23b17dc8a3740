import { defineComponent, h, watchEffect } from "vue";
import { RouterLink } from "vue-router";
import { type Card, setTitle } from "../api";

export const Status = defineComponent(
  (props: { error?: string }) => () => h("p", { role: "status" }, props.error ?? "Loading…"),
  { props: ["error"] },
);

export const Heading = defineComponent(
  (props: { text: string }) => {
    watchEffect(() => setTitle(props.text));
    return () => h("h1", props.text);
  },
  { props: ["text"] },
);

const card = ({ id, image, name, price }: Card) =>
  h("li", { key: id }, [
    h(RouterLink, { to: `/product/${id}` }, () => [
      h("img", { src: image, alt: "", width: 240, height: 240 }),
      h("strong", name),
      h("span", price),
    ]),
  ]);

export const Cards = defineComponent(
  (props: { cards: Card[] }) => () => h("ul", { class: "cards" }, props.cards.map(card)),
  { props: ["cards"] },
);

const listLink = (number: number) => h(RouterLink, { key: number, to: `/list/${number}` }, () => `Page ${number}`);

export const Pager = defineComponent(
  (props: { lists: number[] }) => () => h("nav", { class: "pager" }, props.lists.map(listLink)),
  { props: ["lists"] },
);
