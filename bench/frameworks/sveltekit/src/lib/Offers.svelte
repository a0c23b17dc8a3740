<script lang="ts">
  import { onMount } from "svelte";
  import { type Card, getOffers } from "$shared/api";

  let { path }: { path: string } = $props();
  let offers = $state<Card[]>();
  onMount(async () => {
    offers = await getOffers(path);
  });
</script>

{#if offers}
  <aside class="offers pager">
    {#each offers as card (card.id)}<a href="/product/{card.id}">{card.name}</a>{/each}
  </aside>
{/if}
