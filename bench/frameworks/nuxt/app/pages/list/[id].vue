<script setup lang="ts">
const page = await useShopPage();
</script>

<template>
  <ShopView v-if="page" :page="page" />
</template>
