import { Component, provideZonelessChangeDetection } from "@angular/core";
import { bootstrapApplication } from "@angular/platform-browser";
import { provideRouter, type ResolveFn, RouterLink, RouterOutlet, type Routes, withComponentInputBinding } from "@angular/router";
import { getPage, type Page } from "../../shared/api";

@Component({
  selector: "shop-root",
  imports: [RouterLink, RouterOutlet],
  template: `
    <header><a routerLink="/">Corner Shop</a></header>
    <main><router-outlet /></main>
    <footer>Free delivery and returns.</footer>
  `,
})
class Root {}

const page: ResolveFn<Page> = (route) => getPage("", `/${route.url.join("/")}`);

const routes: Routes = ["", "list/:id", "product/:id"].map((path) => ({
  path,
  resolve: { page },
  loadComponent: () => import("./view"),
}));

void bootstrapApplication(Root, { providers: [provideZonelessChangeDetection(), provideRouter(routes, withComponentInputBinding())] });
