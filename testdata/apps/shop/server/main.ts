// The server draws this shop. Its script only works the cart button.
import { addToCart, cartItems } from "../cart";
import "../shop.css";

for (const button of document.querySelectorAll<HTMLButtonElement>("button[data-product]")) {
  const show = (count: number) => (button.textContent = `Add to cart (${count})`);
  show(cartItems().length);
  button.addEventListener("click", () => show(addToCart(Number(button.dataset.product))));
}
