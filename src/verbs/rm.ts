import * as z from "zod/mini";
import { remove } from "../workspace/file-operations.js";
import { defineVerb, pathInput } from "./verb.js";

export const rmVerb = defineVerb({
  name: "rm",
  description: "Remove a file, or a directory with all in it. No globs.",
  input: z.strictObject({ path: pathInput }),
  mutates: true,
  async run({ path }, { gateway }) {
    await gateway.transact({ op: "rm" }, (session) => remove(session, path));
    return `${(await gateway.view.lookup(path)) ? "emptied" : "removed"} ${path}`;
  },
});
