import { getIds, getPage } from "../../../../../shared/api";
import { View } from "../../../../components/view";

type Props = { params: Promise<{ id: string }> };

const load = async ({ params }: Props) => getPage(process.env.SHOP_API, `/list/${(await params).id}`);

export const dynamicParams = false;

export async function generateStaticParams() {
  return (await getIds(process.env.SHOP_API, "list")).map((id) => ({ id }));
}

export async function generateMetadata(props: Props) {
  return { title: (await load(props)).title };
}

export default async function ListPage(props: Props) {
  return <View page={await load(props)} />;
}
