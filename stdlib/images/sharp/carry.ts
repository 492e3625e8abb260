import type { AdapterContext } from "../../../src/modules/types.js";
import type { EnvFs } from "../../../src/workspace/env-fs.js";
import { IMAGE_ENGINE, readFiles } from "../files.js";
import type { Chain, ChainResult } from "./chain.js";
import type { SharpOutcome } from "./run.js";

function isChain(value: unknown): value is Chain {
  const { input, steps, finish, output } = (value ?? {}) as Partial<Chain>;
  const finishes = finish === "toFile" ? typeof output === "string" : /^(metadata|stats|toBuffer)$/.test(`${finish}`);
  return finishes && Array.isArray(input) && Array.isArray(steps);
}

/** Runs what a script's `sharp` recorded. The engine can't read the tree, so it answers first with the files that it lacks. */
export async function carryChain(chain: unknown, fs: EnvFs, ctx: AdapterContext): Promise<ChainResult> {
  if (!isChain(chain)) throw new TypeError('this is not for scripts. Use: import sharp from "sharp"');
  const [source] = chain.input;
  const files = await readFiles(fs, typeof source === "string" && !source.includes("<svg") ? [source] : []);
  let outcome = await ctx.offload<SharpOutcome>(IMAGE_ENGINE, "runChain", [chain, files]);
  while ("lacks" in outcome) {
    files.push(...(await readFiles(fs, outcome.lacks)));
    outcome = await ctx.offload<SharpOutcome>(IMAGE_ENGINE, "runChain", [chain, files]);
  }
  const { data, info, notes } = outcome;
  for (const note of notes) ctx.warn(note);
  if (chain.finish !== "toFile") return { data, info };
  await fs.writeFile(chain.output as string, data as Uint8Array);
  return { info };
}
