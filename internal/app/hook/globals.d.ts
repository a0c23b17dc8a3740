/** The object that globals.go passes to each script. */
interface Host {
  parseURL(ref: string, base: string): Record<string, string> | null;
  editURL(href: string, property: string, value: string): Record<string, string>;
  formEncode(text: string): string;
  formDecode(text: string): string;
  log(line: string): void;
  /** Added by json.js. */
  parseJSON(text: string): any;
}

interface BigInt {
  toJSON(): string;
}

// These are set by url.js, console.js and request.js.
declare var URL: new (url: string) => { href: string };
declare var URLSearchParams: new () => { size: number };
declare var console: Record<string, (...values: unknown[]) => void>;
