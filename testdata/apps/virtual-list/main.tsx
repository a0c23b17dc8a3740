// A thousand links, of which the DOM holds some twenty at a time.
import { useVirtualizer } from "@tanstack/react-virtual";
import { useRef } from "react";
import { createRoot } from "react-dom/client";

function Rows() {
  const box = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({ count: 1000, getScrollElement: () => box.current, estimateSize: () => 35, overscan: 3 });
  return (
    <div ref={box} style={{ height: 500, overflow: "auto" }}>
      <div style={{ height: rows.getTotalSize(), position: "relative" }}>
        {rows.getVirtualItems().map(({ key, index, size, start }) => (
          <a key={key} href={`/row/${index + 1}`} style={{ position: "absolute", top: 0, height: size, transform: `translateY(${start}px)` }}>
            Row {index + 1}
          </a>
        ))}
      </div>
    </div>
  );
}

document.title = "Rows";
createRoot(document.getElementById("app")!).render(<Rows />);
