import { useState } from "react";
import { useNavigate } from "react-router";

/** Its items are in the DOM only while it is open, and choosing one closes it. */
export function AccountMenu() {
  const navigate = useNavigate();
  const [open, setOpen] = useState(false);
  return (
    <>
      <button aria-haspopup="menu" aria-expanded={open} onClick={() => setOpen(!open)}>
        Account
      </button>
      {open && (
        <ul role="menu" onClick={() => setOpen(false)}>
          <li role="menuitem" onClick={() => navigate("/profile")}>
            Profile
          </li>
          <li role="menuitem" onClick={() => navigate("/settings")}>
            Settings
          </li>
          <li role="menuitem" onClick={() => location.assign("/api/session/end")}>
            Log out
          </li>
        </ul>
      )}
    </>
  );
}
