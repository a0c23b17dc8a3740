import { useNavigate, useParams } from "react-router";

export function Project() {
  const navigate = useNavigate();
  const { id } = useParams();
  return (
    <>
      <h1>Project {id}</h1>
      <button onClick={() => navigate("history")}>History</button>
      <button onClick={() => fetch(`/api/projects/${id}`, { method: "DELETE" })}>Delete</button>
    </>
  );
}
