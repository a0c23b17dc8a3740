import { ref, shallowRef, watch } from "vue";
import { get } from "../api";

export function useData<T>(path: () => string) {
  const data = shallowRef<T>();
  const error = ref<string>();
  watch(
    path,
    async (current, _, onCleanup) => {
      const controller = new AbortController();
      onCleanup(() => controller.abort());
      data.value = error.value = undefined;
      try {
        data.value = await get<T>(current, controller.signal);
      } catch (cause) {
        if (!controller.signal.aborted) error.value = (cause as Error).message;
      }
    },
    { immediate: true },
  );
  return { data, error };
}
