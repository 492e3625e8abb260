import * as z from "zod/mini";
import { pace } from "../support/pace.js";
import { basename, normalizePath } from "../vfs/paths.js";
import { copy } from "../workspace/file-operations.js";
import { someOf } from "./reply/budget.js";
import { defineVerb, pathInput, type Verb } from "./verb.js";

const input = z.strictObject({ from: pathInput, to: z.string() });

function transferVerb(name: "mv" | "cp", action: string, done: string): Verb<typeof input> {
  return defineVerb({
    name,
    description: `${action} a file or directory. "to" is the whole new path.`,
    input,
    mutates: true,
    run: ({ from, to: given }, { gateway }) =>
      gateway.transact({ op: name }, async (session) => {
        const isInto = given.endsWith("/") && (await session.lookup(from))?.kind === "file";
        const to = normalizePath(isInto ? given + basename(from) : given);
        await copy(session, gateway.tree, from, to, name === "mv");
        const replaced: string[] = [];
        for (const { op, path } of session.stored.changes()) {
          await pace();
          if (op === "write" && (await gateway.tree.lookup(path))) replaced.push(path);
        }
        return `${done} ${from} to ${to}${replaced.length > 0 ? `, replacing ${someOf(replaced)}` : ""}`;
      }),
  });
}

export const mvVerb = transferVerb("mv", "Move", "moved");
export const cpVerb = transferVerb("cp", "Copy", "copied");
