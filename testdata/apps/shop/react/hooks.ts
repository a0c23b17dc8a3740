import { useEffect, useState } from "react";
import { get, setTitle } from "../api";

export function useData<T>(path: string): { data?: T; error?: string } {
  const [result, setResult] = useState<{ path: string; data?: T; error?: string }>();
  useEffect(() => {
    const controller = new AbortController();
    get<T>(path, controller.signal).then(
      (data) => setResult({ path, data }),
      (error: Error) => controller.signal.aborted || setResult({ path, error: error.message }),
    );
    return () => controller.abort();
  }, [path]);
  return result?.path === path ? result : {};
}

export function useTitle(heading: string): void {
  useEffect(() => setTitle(heading), [heading]);
}
