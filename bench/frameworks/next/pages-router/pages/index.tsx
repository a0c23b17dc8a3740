import type { GetStaticProps } from "next";
import { getPage } from "../../../shared/api";
import { View } from "../../components/view";

export const getStaticProps: GetStaticProps = async () => ({ props: { page: await getPage(process.env.SHOP_API, "/") } });

export default View;
