import * as z from "zod/mini";
import { remove } from "../workspace/file-operations.js";
import { defineVerb, pathInput } from "./verb.js";

export const rmVerb = defineVerb({
  name: "rm",
  description: "Remove a file, or a directory with all in it. No globs.",
  input: z.strictObject({ path: pathInput }),
  mutates: true,
  async run({ path }, { workspace }) {
    await workspace.transact({ op: "rm" }, (session) => remove(session, path));
    return `${(await workspace.view.lookup(path)) ? "emptied" : "removed"} ${path}`;
  },
});
