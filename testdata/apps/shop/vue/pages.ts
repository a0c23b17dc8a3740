import { defineComponent, h } from "vue";
import type { Home, List } from "../api";
import { Cards, Heading, Pager, Status } from "./components";
import { useData } from "./data";

export const HomePage = defineComponent(() => {
  const { data, error } = useData<Home>(() => "/home");
  return () => {
    const home = data.value;
    if (!home) return h(Status, { error: error.value });
    return [h(Heading, { text: "Featured" }), h(Cards, { cards: home.featured }), h(Pager, { lists: home.lists })];
  };
});

export const ListPage = defineComponent(
  (props: { number: string }) => {
    const { data, error } = useData<List>(() => `/list/${props.number}`);
    return () => {
      const list = data.value;
      if (!list) return h(Status, { error: error.value });
      return [h(Heading, { text: `Products, page ${list.number}` }), h(Cards, { cards: list.products }), h(Pager, { lists: list.pager })];
    };
  },
  { props: ["number"] },
);
