import * as z from "zod/mini";
import { checkArguments, pathArgument } from "../arguments.js";

export function unlockArguments(args: unknown[]): { input: string; output: string; options: { password: string } } {
  return checkArguments('unlock("/inbox/q3.pdf", "/tmp/q3.pdf", { password: "…" })', args, {
    input: pathArgument,
    output: pathArgument,
    options: z.strictObject({ password: z.string() }),
  });
}
