import { createApp, h } from "vue";
import { createRouter, createWebHistory, RouterLink, RouterView } from "vue-router";
import { Status } from "./components";
import { HomePage, ListPage } from "./pages";
import "../shop.css";

const router = createRouter({
  history: createWebHistory(),
  routes: [
    { path: "/", component: HomePage },
    { path: "/list/:number", component: ListPage, props: true },
    { path: "/product/:id", component: () => import("./product"), props: true },
    { path: "/:rest(.*)*", component: Status, props: { error: "There is no such page." } },
  ],
});

const App = () => [
  h("header", h(RouterLink, { to: "/" }, () => "Corner Shop")),
  h("main", h(RouterView)),
  h("footer", "Free delivery and returns."),
];

createApp(App).use(router).mount("#app");
