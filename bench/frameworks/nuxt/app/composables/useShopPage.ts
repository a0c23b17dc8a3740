import { getPage } from "#api";

/** In a browser, Nuxt takes the data from the route's payload. */
export async function useShopPage() {
  const { path } = useRoute();
  const { data } = await useAsyncData(path, () => getPage(import.meta.server ? process.env.SHOP_API : "", path));
  return data;
}
