import * as z from "zod/mini";
import { copy } from "../workspace/file-operations.js";
import { defineVerb, pathInput, type Verb } from "./verb.js";

const input = z.strictObject({ from: pathInput, to: pathInput });

function transferVerb(name: "mv" | "cp", action: string, done: string): Verb<typeof input> {
  return defineVerb({
    name,
    description: `${action} a file or directory. "to" is the whole new path.`,
    input,
    mutates: true,
    run: ({ from, to }, { workspace }) =>
      workspace.transact({ op: name }, async (session) => {
        const replaced = from !== to && (await session.lookup(to))?.kind === "file";
        await copy(session, workspace.tree, from, to, name === "mv");
        return `${done} ${from} to ${to}${replaced ? ", replacing the file there" : ""}`;
      }),
  });
}

export const mvVerb = transferVerb("mv", "Move", "moved");
export const cpVerb = transferVerb("cp", "Copy", "copied");
