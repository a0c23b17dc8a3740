import { useParams } from "react-router";
import type { Home, List } from "../api";
import { Cards, Heading, Pager, Status } from "./components";
import { useData } from "./hooks";

export function HomePage() {
  const { data, error } = useData<Home>("/home");
  if (!data) return <Status error={error} />;
  return (
    <>
      <Heading text="Featured" />
      <Cards cards={data.featured} />
      <Pager lists={data.lists} />
    </>
  );
}

export function ListPage() {
  const { data, error } = useData<List>(`/list/${useParams().number}`);
  if (!data) return <Status error={error} />;
  return (
    <>
      <Heading text={`Products, page ${data.number}`} />
      <Cards cards={data.products} />
      <Pager lists={data.pager} />
    </>
  );
}
