import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { refusal } from "./foundry-checks.js";
import type { MemoryProfile, TurnAgent } from "./foundry-types.js";

const MEMORY_BRAND = Symbol.for("glove-foundry-memory");
const MEMORY_FILE = /^(?:memory[/\\])?(.+)\.memory\.(?:tsx?|mts|m?js)$/;

export interface LoadedAgent {
  agent: TurnAgent;
  /** The name of the agent's folder. */
  route?: string;
  /** The ids that profiles take from their files. */
  profileIds: Map<MemoryProfile, string>;
}

/** Loads an agent's file, and the memory profiles in its folder, as Foundry's discovery does. */
export async function loadAgent(file: URL): Promise<LoadedAgent> {
  const folder = dirname(fileURLToPath(file));
  const exported = await import(file.href);
  const profileIds = new Map<MemoryProfile, string>();
  for (const entry of await readdir(folder, { recursive: true })) {
    const id = MEMORY_FILE.exec(entry)?.[1];
    if (!id) continue;
    const { default: profile } = await import(pathToFileURL(join(folder, entry)).href);
    if (profile?.[MEMORY_BRAND] !== true) throw refusal(`the default export of ${entry} must come from defineMemory`);
    profileIds.set(profile, id);
  }
  // Foundry also takes an agent's fields as named exports.
  return { agent: exported.default ?? exported, route: basename(folder), profileIds };
}
