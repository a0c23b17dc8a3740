import type { AppProps } from "next/app";
import Head from "next/head";
import "../../../../../testdata/apps/shop/shop.css";
import type { Page } from "../../../shared/api";
import { Layout } from "../../components/view";

export default function App({ Component, pageProps }: AppProps<{ page?: Page }>) {
  return (
    <Layout>
      <Head>
        <title>{pageProps.page?.title}</title>
      </Head>
      <Component {...pageProps} />
    </Layout>
  );
}
