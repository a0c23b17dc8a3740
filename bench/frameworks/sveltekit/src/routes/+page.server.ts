import { getPage } from "$shared/api";
import type { PageServerLoad } from "./$types";

export const load: PageServerLoad = () => getPage(process.env.SHOP_API, "/");
