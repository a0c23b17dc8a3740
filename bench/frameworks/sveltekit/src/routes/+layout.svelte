<script lang="ts">
  import "$shop/shop.css";
  import type { LayoutProps } from "./$types";

  let { children }: LayoutProps = $props();
</script>

<header><a href="/">Corner Shop</a></header>
<main>{@render children()}</main>
<footer>Free delivery and returns.</footer>
