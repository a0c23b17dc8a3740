// An app without a single href: every way to another route is a click handler.
import { useEffect } from "react";
import { createRoot } from "react-dom/client";
import { createBrowserRouter, Outlet, RouterProvider, useLocation, useNavigate } from "react-router";
import { Dashboard } from "./dashboard";
import { AccountMenu } from "./menu";
import { Project } from "./project";

function Layout() {
  const navigate = useNavigate();
  const { pathname } = useLocation();
  useEffect(() => {
    document.title = `Projects: ${pathname}`;
  }, [pathname]);
  return (
    <>
      <header>
        <button onClick={() => navigate("/")}>Home</button>
        <AccountMenu />
      </header>
      <main>
        <Outlet />
      </main>
    </>
  );
}

const plainPages = ["reports", "billing", "help", "profile", "settings", "projects/:id/history"];

const router = createBrowserRouter([
  {
    element: <Layout />,
    children: [
      { index: true, element: <Dashboard /> },
      { path: "projects/:id", element: <Project /> },
      ...plainPages.map((path) => ({ path, element: <h1>{path.split("/").at(-1)}</h1> })),
    ],
  },
]);

createRoot(document.getElementById("app")!).render(<RouterProvider router={router} />);
