import { lazy, StrictMode, Suspense } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter, Link, Route, Routes } from "react-router";
import { Status } from "./components";
import { HomePage, ListPage } from "./pages";
import "../shop.css";

const ProductPage = lazy(() => import("./product"));

createRoot(document.getElementById("app")!).render(
  <StrictMode>
    <BrowserRouter>
      <header>
        <Link to="/">Corner Shop</Link>
      </header>
      <main>
        <Suspense fallback={<Status />}>
          <Routes>
            <Route index element={<HomePage />} />
            <Route path="list/:number" element={<ListPage />} />
            <Route path="product/:id" element={<ProductPage />} />
            <Route path="*" element={<Status error="There is no such page." />} />
          </Routes>
        </Suspense>
      </main>
      <footer>Free delivery and returns.</footer>
    </BrowserRouter>
  </StrictMode>,
);
