import { getPage } from "../../../shared/api";
import { View } from "../../components/view";

const load = () => getPage(process.env.SHOP_API, "/");

export async function generateMetadata() {
  return { title: (await load()).title };
}

export default async function HomePage() {
  return <View page={await load()} />;
}
