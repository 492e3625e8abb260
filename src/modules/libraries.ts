import { readFile } from "node:fs/promises";
import type { Library } from "./types.js";

const keys = new WeakMap<object, string>();
let lastKey = 0;

/** A library as the runner asks for it. Its key is its file, or else stands for its `source` function. */
export function loadable({ source }: Library): { key: string; text(): Promise<string> } {
  if (typeof source !== "function") return { key: source.href, text: () => readFile(source, "utf8") };
  const key = keys.get(source) ?? `library:${++lastKey}`;
  keys.set(source, key);
  return { key, text: async () => source() };
}
