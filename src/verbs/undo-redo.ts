import * as z from "zod/mini";
import { normalizePath } from "../vfs/paths.js";
import { revertPath, revertRun } from "../workspace/undo.js";
import type { Stack } from "../workspace/undo-log.js";
import { someOf } from "./reply/budget.js";
import { defineVerb, type Verb } from "./verb.js";

const input = z.strictObject({ path: z.optional(z.string()), run_id: z.optional(z.string()) });

function revertVerb(name: Stack, description: string, done: string): Verb<typeof input> {
  return defineVerb({
    name,
    description,
    input,
    mutates: true,
    async run({ path, run_id }, { gateway }) {
      const target = path ?? run_id;
      if (target === undefined || (path !== undefined && run_id !== undefined)) {
        throw new Error(`${name} takes either a path or a run_id. history lists the runs.`);
      }
      const { steps, left } =
        run_id !== undefined || target.startsWith("run_")
          ? await revertRun(gateway, name, target)
          : await revertPath(gateway, name, normalizePath(target));
      const effects = [
        ["restored", steps.filter((step) => step.content)],
        ["removed", steps.filter((step) => !step.content)],
      ] as const;
      const parts = effects
        .filter(([, some]) => some.length > 0)
        .map(([verb, some]) => `${verb} ${someOf(some.map((step) => step.path))}`);
      const others =
        left.length > 0 ? `. The same change touched ${someOf(left)}: ${name} those by path if you want them too` : "";
      return `${done} ${target}: ${parts.join("; ")}${others}`;
    },
  });
}

export const undoVerb = revertVerb("undo", "Revert the last change to a path, or all that one run changed.", "undid");
export const redoVerb = revertVerb("redo", "Take back an undo.", "redid");
