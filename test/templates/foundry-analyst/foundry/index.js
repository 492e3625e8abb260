// Stands in for Foundry's factories when the template is loaded. They check nothing: `runFoundryTurn` must do that.
import { Effect } from "effect";

export const defineAgent = (agent) => ({ ...agent, [Symbol.for("glove-foundry-agent-definition")]: true });
export const composeAgent = (...memory) => ({ capabilities: { memory }, native: {} });

/** The profile also mounts one tool, `memory`, which calls a method of its adapter as glove-memory's tools do. */
export function defineMemory({ resources, ...profile }) {
  const mount = (glove, adapter) =>
    glove.fold({
      ...{ name: "memory", description: "Notes", jsonSchema: { type: "object" } },
      do: async ({ method, args }) => ({ status: "success", data: (await adapter[method](...args)) ?? "ok" }),
    });
  const adapter = (context) => Effect.tap(resources.adapter(context), (made) => void mount(context.glove, made));
  return {
    ...profile,
    resources: { ...resources, adapter },
    [Symbol.for("glove-foundry-memory")]: true,
    get id() {
      throw new Error("only discovery gives a profile its id");
    },
  };
}
