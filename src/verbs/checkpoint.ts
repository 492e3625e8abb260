import * as z from "zod/mini";
import { plural } from "../support/wording.js";
import { dropCheckpoint, forkCheckpoint, listCheckpoints } from "../workspace/checkpoints.js";
import { restoreCheckpoint } from "../workspace/restore-checkpoint.js";
import { someOf } from "./reply/budget.js";
import { defineVerb } from "./verb.js";

const NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/i;

export const checkpointVerb = defineVerb({
  name: "checkpoint",
  description: 'Save the whole tree under a name ("fork"), go back to it ("restore"), or list or drop checkpoints.',
  input: z.strictObject({
    action: z.optional(z.enum(["list", "fork", "restore", "drop"])),
    name: z.optional(z.string()),
  }),
  mutates: true,
  async run({ action, name }, { gateway }) {
    if (action === undefined && name !== undefined)
      throw new Error('give an action with the name: "fork" saves, "restore" goes back.');
    if (action === undefined || action === "list") {
      const lines = (await listCheckpoints(gateway)).map(
        (one) =>
          `${one.name}: ${plural(one.files.size, "file")}, ${one.created}${one.isOwn ? "" : " (another conversation's)"}`,
      );
      return lines.join("\n") || 'no checkpoints. Make one with {"action":"fork","name":"draft"}';
    }
    if (name === undefined || !NAME.test(action === "fork" ? name : name.replace(/@\w+$/, ""))) {
      throw new Error(`${action} needs a name of up to 64 letters, digits, "-" and "_", such as "before-edit".`);
    }
    if (action === "drop") {
      await dropCheckpoint(gateway, name);
      return `dropped checkpoint ${name}`;
    }
    if (action === "fork") {
      const { files, replaced } = await forkCheckpoint(gateway, name);
      return `${replaced ? "replaced" : "saved"} checkpoint ${name} (${plural(files, "file")})`;
    }
    const { restored, removed, left } = await restoreCheckpoint(gateway, name);
    const effects = [
      restored.length > 0 && `put back ${someOf(restored)}`,
      removed.length > 0 && `removed ${someOf(removed)}`,
      left.length > 0 && `left what another conversation or the host changed since, in ${someOf(left)}`,
    ];
    return `restored checkpoint ${name}: ${effects.filter(Boolean).join("; ") || "no file had changed"}`;
  },
});
