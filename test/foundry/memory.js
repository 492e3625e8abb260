import { Effect } from "effect";

/** An agent's `components` and `memory` fields, for one profile whose resource adapter `make` gives. */
export function memoryFields(make) {
  const profile = { id: "notes", resources: { adapter: (context) => Effect.sync(() => make(context)) } };
  return { components: { capabilities: { memory: [profile] }, native: {} }, memory: [profile] };
}
