import type { ReactNode } from "react";
import "../../../../../testdata/apps/shop/shop.css";
import { Layout } from "../../components/view";

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <body>
        <Layout>{children}</Layout>
      </body>
    </html>
  );
}
