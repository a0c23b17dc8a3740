import { getIds, getPage } from "$shared/api";
import type { EntryGenerator, PageServerLoad } from "./$types";

export const entries: EntryGenerator = async () => (await getIds(process.env.SHOP_API, "list")).map((id) => ({ id }));

export const load: PageServerLoad = ({ params }) => getPage(process.env.SHOP_API, `/list/${params.id}`);
