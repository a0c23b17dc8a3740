import { Component, effect, inject, input, resource } from "@angular/core";
import { Title } from "@angular/platform-browser";
import { RouterLink } from "@angular/router";
import { addToCart } from "../../../../testdata/apps/shop/cart";
import { getOffers, type Page } from "../../shared/api";

@Component({ selector: "shop-view", imports: [RouterLink], templateUrl: "view.html" })
export default class View {
  readonly page = input.required<Page>();
  protected readonly offers = resource({ params: () => this.page().path, loader: ({ params }) => getOffers(params) });
  protected readonly addToCart = addToCart;

  constructor() {
    const title = inject(Title);
    effect(() => title.setTitle(this.page().title));
  }
}
