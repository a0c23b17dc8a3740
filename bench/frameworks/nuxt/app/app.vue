<template>
  <header><NuxtLink to="/">Corner Shop</NuxtLink></header>
  <main><NuxtPage /></main>
  <footer>Free delivery and returns.</footer>
</template>
