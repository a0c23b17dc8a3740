import { useNavigate } from "react-router";

export function Dashboard() {
  const navigate = useNavigate();
  return (
    <>
      <h1>Dashboard</h1>
      {[1, 2, 3].map((id) => (
        <div key={id} onClick={() => navigate(`/projects/${id}`)} style={{ margin: 8, padding: 16, border: "1px solid", cursor: "pointer" }}>
          <h2>Project {id}</h2>
        </div>
      ))}
      {/* Nothing but React's delegated handler says that this one can be clicked. */}
      <div onClick={() => navigate("/projects/4")}>Project 4</div>
      <button onClick={() => navigate("/reports")}>Reports</button>
      <button onClick={() => location.assign("/billing")}>Billing</button>
      <button onClick={() => window.open("/help")}>Help</button>
      <button onClick={() => fetch("/api/star", { method: "POST" })}>Star</button>
      {/* A GET, so that only its label protects it. */}
      <button onClick={() => fetch("/api/purge")}>Delete</button>
    </>
  );
}
