import { Effect } from "effect";
import { defineMemory } from "glove-foundry";
import { workbench } from "../../../lib/workbench.js";

// Foundry names a profile after its file. A note is a file in the agent's tree, so its scripts can read it too.
export default defineMemory({
  description: "Notes that the analyst keeps between conversations",
  resources: {
    access: "curator",
    adapter: (context) => Effect.sync(() => workbench.resources(context, { root: "/memory" })),
  },
});
