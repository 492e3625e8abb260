import { posix } from "node:path";
import type { AdapterContext } from "../../src/modules/types.js";
import { Turns } from "../../src/support/slots.js";
import { normalizePath } from "../../src/vfs/paths.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import { callEngine } from "../calls/engine-call.js";
import { freePath, writeAll } from "../calls/unpack.js";
import type { Message } from "./api.js";
import type { NamedPart } from "./attachments.js";
import type { Unsaved } from "./email.offload.js";

export const EMAIL_ENGINE = new URL("./email.offload.js", import.meta.url);

/** Many messages attach an `invoice.pdf`, and may be saved to one folder. The same file again keeps its name. */
async function save(fs: EnvFs, dir: string, parts: readonly NamedPart[]): Promise<Message["attachments"]> {
  const placed = new Map<string, NamedPart>();
  for (const part of parts) placed.set(await freePath(fs, posix.join(dir, part.name), part.content, placed), part);
  await writeAll(
    fs,
    dir,
    Array.from(placed, ([path, { content }]) => [posix.basename(path), content]),
  );
  return Array.from(placed, ([path, { content: _, ...part }]) => ({ ...part, path }));
}

export function bindings(fs: EnvFs, ctx: AdapterContext, maxAttachments: number): typeof import("./api.js") {
  // One at a time, or two messages could both find a name free.
  const saves = new Turns();
  return {
    describe: (...args) => callEngine(fs, ctx, EMAIL_ENGINE, "describe", args),
    async extract(...args): Promise<Message> {
      const message = await callEngine<Unsaved>(fs, ctx, EMAIL_ENGINE, "extract", args);
      const { path, attachments } = message;
      if (attachments.length > maxAttachments) {
        const limit = `the limit of ${maxAttachments} (maxAttachments)`;
        throw new RangeError(
          `${path} has ${attachments.length} attachments, over ${limit}. Choose some with { include }.`,
        );
      }
      const dir = normalizePath(message.dir);
      return { ...message, dir, attachments: await saves.take(() => save(fs, dir, attachments)) };
    },
  };
}
