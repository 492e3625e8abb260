import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter, AdapterContext } from "../../src/modules/types.js";
import type { Finding } from "../../src/support/findings.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import { inPathOrder } from "../calls/path-turns.js";
import { IMAGE_EXTENSIONS, imageKind } from "../formats/image/kind.js";
import types from "./api.d.ts?raw";
import type { ImageFunction } from "./arguments.js";
import type { WrittenImage } from "./encode.js";
import { IMAGE_ENGINE, readFiles } from "./files.js";
import docs from "./README.md?raw";
import { carryChain } from "./sharp/carry.js";
import recipe from "./skills/prepare-photos.md?raw";

function bindings(fs: EnvFs, ctx: AdapterContext): typeof import("./api.js") {
  async function run<Result>(name: ImageFunction, args: unknown[]): Promise<{ result: Result; call: object }> {
    const { call, paths } = (await import("./arguments.js")).checkCall(name, args);
    return { call, result: await ctx.offload<Result>(IMAGE_ENGINE, name, [await readFiles(fs, paths), call]) };
  }
  const reading =
    <Result>(name: ImageFunction) =>
    async (...args: unknown[]): Promise<Result> =>
      (await run<Result>(name, args)).result;
  const writing =
    (name: ImageFunction) =>
    (...args: unknown[]): Promise<string> =>
      inPathOrder(ctx, args, async () => {
        const { result, call } = await run<WrittenImage>(name, args);
        const { output } = call as { output: string };
        await fs.writeFile(output, result.bytes);
        for (const note of result.notes) ctx.warn(note);
        return output;
      });
  return {
    describe: reading("describe"),
    stats: reading("stats"),
    resize: writing("resize"),
    convert: writing("convert"),
    crop: writing("crop"),
    rotate: writing("rotate"),
    thumbnail: writing("thumbnail"),
    composite: writing("composite"),
    contactSheet: writing("contactSheet"),
    text: writing("text"),
  };
}

/**
 * `env:images`: describes, resizes, converts and combines images. It also lets scripts import `sharp`.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [images()] });
 */
export function images(): Adapter {
  return defineAdapter({
    name: "images",
    description: "Resizes, converts, crops, combines and writes on images",
    types,
    docs,
    skills: [
      {
        name: "prepare-photos",
        summary: "Resize and watermark a folder of photos, with a contact sheet",
        body: recipe,
      },
    ],
    handles: { extensions: IMAGE_EXTENSIONS, detect: (bytes) => imageKind(bytes) !== undefined },
    libraries: [{ name: "sharp", source: new URL("./libraries/sharp.js", import.meta.url) }],
    repeatable: true,
    create: (fs, ctx) => ({ ...bindings(fs, ctx), _sharp: (chain: unknown) => carryChain(chain, fs, ctx) }),
    async check(path, fs, ctx): Promise<Finding[]> {
      await ctx.offload(IMAGE_ENGINE, "check", await readFiles(fs, [path]));
      return [];
    },
  });
}
