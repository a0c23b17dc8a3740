<script lang="ts">
  import type { Page } from "$shared/api";
  import { addToCart } from "$shop/cart";
  import Offers from "./Offers.svelte";

  let { page }: { page: Page } = $props();
</script>

<svelte:head><title>{page.title}</title></svelte:head>

<h1>{page.heading}</h1>
{#if page.product}
  {@const product = page.product}
  <section class="product">
    <img src={product.image} alt={product.name} width="240" height="240" />
    <div>
      <p class="price">{product.price}</p>
      <p>{product.description}</p>
      <button onclick={() => addToCart(product.id)}>Add to cart</button>
    </div>
  </section>
{/if}
<ul class="cards">
  {#each page.cards as card (card.id)}
    <li>
      <a href="/product/{card.id}">
        <img src={card.image} alt="" width="240" height="240" />
        <strong>{card.name}</strong>
        <span>{card.price}</span>
      </a>
    </li>
  {/each}
</ul>
<nav class="pager">
  {#each page.lists as number (number)}<a href="/list/{number}">Page {number}</a>{/each}
</nav>
{#key page.path}<Offers path={page.path} />{/key}
