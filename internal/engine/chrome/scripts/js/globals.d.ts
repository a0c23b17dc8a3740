/** Set by Go around each bundle. */
declare const config: {
  /** Names the events between the page's world and the agent's. */
  channel: string;
  images: boolean;
  explore: boolean;
  /** Whether to report what shortcuts are judged by. */
  evidence: boolean;
};

/** The functions that Go calls in the agent's world. */
declare const agent: Record<string, Function>;

interface Window {
  navigation?: EventTarget;
}

declare const scheduler: { postTask(task: () => void, options: { priority: string }): Promise<void> };
