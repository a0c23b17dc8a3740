import type { GetStaticPaths, GetStaticProps } from "next";
import { getIds, getPage } from "../../../../shared/api";
import { View } from "../../../components/view";

export const getStaticPaths: GetStaticPaths = async () => ({
  paths: (await getIds(process.env.SHOP_API, "list")).map((id) => ({ params: { id } })),
  fallback: false,
});

export const getStaticProps: GetStaticProps = async ({ params }) => ({
  props: { page: await getPage(process.env.SHOP_API, `/list/${params?.id}`) },
});

export default View;
