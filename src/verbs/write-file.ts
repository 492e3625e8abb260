import * as z from "zod/mini";
import { isRunnable } from "../scripts/kinds.js";
import { formatBytes } from "../support/sizes.js";
import { fromBase64 } from "../vfs/base64.js";
import { Content } from "../vfs/content.js";
import { appendFile, writeFile } from "../workspace/file-operations.js";
import { assertNotOutdated } from "../workspace/unread.js";
import { hasRead } from "./told.js";
import { defineVerb, pathInput } from "./verb.js";

export const writeFileVerb = defineVerb({
  name: "write_file",
  description: "Create or replace a file. A script under /scripts is checked first.",
  input: z.strictObject({
    path: pathInput,
    content: z.string(),
    append: z.optional(z.boolean()),
    encoding: z.optional(z.enum(["utf8", "base64"])),
  }),
  mutates: true,
  async run({ path, content, append, encoding }, { gateway, agent }) {
    const data = encoding === "base64" ? await fromBase64(content, "content") : content;
    const size = await gateway.transact({ op: append ? "append" : "write" }, async (session) => {
      if (append) await appendFile(session, path, data);
      else {
        const whole = await Content.taking(data);
        await writeFile(session, path, whole);
        await assertNotOutdated(gateway, path, whole, () => hasRead(agent, path));
      }
      return (await session.lookup(path))?.size ?? 0;
    });
    return `${append ? "appended to" : "wrote"} ${path} (${formatBytes(size)})${nextStep(path)}`;
  },
});

function nextStep(path: string): string {
  if (isRunnable(path)) return "; run it with run_script";
  if (/^\/scripts\/.*\.(py|sh)$/.test(path)) return "; it can't be run here, where scripts are .js or .ts";
  return "";
}
