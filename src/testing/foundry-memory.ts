import { resolved } from "../../persistence/effects.js";
import type { LoadedAgent } from "./agent-files.js";
import { refusal } from "./foundry-checks.js";
import type { MemoryContext, MemoryProfile } from "./foundry-types.js";

type Selection = MemoryProfile | { profile: MemoryProfile };

/** The profiles that a run selects, by id. Each must have one, and be among the agent's components. */
export function selectProfiles(loaded: LoadedAgent, memory: readonly Selection[]): Map<string, MemoryProfile> {
  if (!Array.isArray(memory)) throw refusal("memory must be a plain list of profiles");
  const composed = (loaded.agent.components?.capabilities.memory ?? []).map((profile) => idOf(loaded, profile));
  const selected = new Map<string, MemoryProfile>();
  for (const selection of memory) {
    const profile = "profile" in selection ? selection.profile : selection;
    const id = idOf(loaded, profile);
    if (!composed.includes(id)) throw refusal(`the memory profile "${id}" is not in components: composeAgent(...)`);
    if (selected.has(id)) throw refusal(`the memory profile "${id}" is in memory twice`);
    selected.set(id, profile);
  }
  return selected;
}

function idOf({ profileIds }: LoadedAgent, profile: MemoryProfile): string {
  let cause: unknown;
  try {
    // Foundry's own profiles throw here until its discovery has named them.
    const id = profileIds.get(profile) ?? profile.id;
    if (id) return id;
  } catch (error) {
    cause = error;
  }
  throw refusal(
    "a memory profile has no id. Make it the default export of <agent folder>/memory/<name>.memory.ts, " +
      "and give runFoundryTurn the URL of the agent's file.",
    cause,
  );
}

/** Makes a profile's resource adapter, and asks of it what glove-memory's tools do when they are mounted. */
export async function mountProfile(id: string, profile: MemoryProfile, context: MemoryContext): Promise<void> {
  if (profile.resources) {
    const made = profile.resources.adapter(context);
    if (typeof (made as { pipe?: unknown } | undefined)?.pipe !== "function")
      throw refusal(`the adapter of the memory profile "${id}" must return an Effect, such as Effect.sync(...)`);
    const adapter = (await resolved(made)) as { schema?: { listResourceRoots?: unknown } } | undefined;
    if (typeof adapter?.schema?.listResourceRoots !== "function") {
      throw refusal(
        `the schema of the memory profile "${id}" has no listResourceRoots(). Leave schema out, or give a MemorySchema.`,
      );
    }
  }
  context.emit({ type: "foundry.definition.memory.mounted", data: { id } });
}
