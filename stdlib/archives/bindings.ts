import type { AdapterContext } from "../../src/modules/types.js";
import { heldLimits } from "../../src/support/held-limits.js";
import { Turns } from "../../src/support/slots.js";
import { normalizePath } from "../../src/vfs/paths.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import { takenNames, type Unpacked, writeAll } from "../calls/unpack.js";
import type { Summary } from "./api.js";
import type { Extraction } from "./archives.offload.js";

const ENGINE = new URL("./archives.offload.js", import.meta.url);

/** Calls the engine on the archive that `call` names. */
export async function onArchive<Result>(
  fs: EnvFs,
  ctx: AdapterContext,
  name: string,
  call: { path: string },
): Promise<Result> {
  return ctx.offload(ENGINE, name, [
    await fs.readBytes(call.path),
    call,
    { ...heldLimits(fs.limits), hasSql: ctx.hasModule("sql") },
  ]);
}

async function assertNothingReplaced(fs: EnvFs, dir: string, files: readonly Unpacked[]): Promise<void> {
  const [first, ...others] = await takenNames(fs, dir, files);
  if (first === undefined) return;
  throw new Error(
    `${dir}/${first} exists and differs from the archive's${others.length > 0 ? `, as do ${others.length} more` : ""}, ` +
      "so nothing was extracted. Give another folder, or pass { overwrite: true }.",
  );
}

export function bindings(fs: EnvFs, ctx: AdapterContext): typeof import("./api.js") {
  // One at a time, or two archives could both find a name free.
  const extractions = new Turns();
  const reading =
    <Result>(name: string) =>
    async (...args: unknown[]): Promise<Result> =>
      onArchive(fs, ctx, name, (await import("./arguments.js")).readCall(name, args));
  return {
    describe: reading("describe"),
    list: reading("list"),
    async extract(...args): Promise<string[]> {
      const call = (await import("./arguments.js")).extractCall(args);
      const dir = normalizePath(call.dir);
      const { files, warnings } = await onArchive<Extraction>(fs, ctx, "extract", call);
      await extractions.take(async () => {
        if (!call.overwrite) await assertNothingReplaced(fs, dir, files);
        await writeAll(fs, dir, files);
      });
      for (const warning of warnings) ctx.warn(warning);
      return files.flatMap(([name, bytes]) => (bytes ? [normalizePath(`${dir}/${name}`)] : []));
    },
    async create(...args): Promise<Summary> {
      const call = (await import("./arguments.js")).createCall(args);
      const entries = await (await import("./gather.js")).gather(fs, call, (warning) => ctx.warn(warning));
      const { bytes, summary } = await ctx.offload<{ bytes: Uint8Array; summary: Summary }>(ENGINE, "create", [
        entries,
        call,
      ]);
      await fs.writeFile(call.output, bytes);
      return summary;
    },
  };
}
