<script setup lang="ts">
import { type Card, getOffers, type Page } from "#api";
import { addToCart } from "#shop/cart";

const { page } = defineProps<{ page: Page }>();
useHead({ title: () => page.title });

const offers = ref<Card[]>();
onMounted(async () => {
  offers.value = await getOffers(page.path);
});
</script>

<template>
  <div>
    <h1>{{ page.heading }}</h1>
    <section v-if="page.product" class="product">
      <img :src="page.product.image" :alt="page.product.name" width="240" height="240" />
      <div>
        <p class="price">{{ page.product.price }}</p>
        <p>{{ page.product.description }}</p>
        <button @click="addToCart(page.product.id)">Add to cart</button>
      </div>
    </section>
    <ul class="cards">
      <li v-for="card in page.cards" :key="card.id">
        <NuxtLink :to="`/product/${card.id}`">
          <img :src="card.image" alt="" width="240" height="240" />
          <strong>{{ card.name }}</strong>
          <span>{{ card.price }}</span>
        </NuxtLink>
      </li>
    </ul>
    <nav class="pager">
      <NuxtLink v-for="number in page.lists" :key="number" :to="`/list/${number}`">Page {{ number }}</NuxtLink>
    </nav>
    <aside v-if="offers" class="offers pager">
      <NuxtLink v-for="card in offers" :key="card.id" :to="`/product/${card.id}`">{{ card.name }}</NuxtLink>
    </aside>
  </div>
</template>
