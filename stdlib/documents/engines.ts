import type { AdapterContext } from "../../src/modules/types.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import { callEngine, type Outcome } from "../calls/engine-call.js";

/** Each is a file of its own, so that reading a Word file loads no PDF library. */
interface Engines {
  "any-document": typeof import("./any-document.offload.js");
  markdown: typeof import("./markdown.offload.js");
  "pdf-create": typeof import("./pdf/pdf-create.offload.js");
  "pdf-read": typeof import("./pdf/pdf-read.offload.js");
  "pdf-edit": typeof import("./pdf/pdf-edit.offload.js");
  "docx-edit": typeof import("./docx/docx-edit.offload.js");
  "docx-read": typeof import("./docx/docx-read.offload.js");
}

type ResultOf<Call> = Call extends (...args: never) => Outcome<infer Result> | Promise<Outcome<infer Result>>
  ? Result
  : never;

/** `callEngine`, with the result typed by the engine. */
type CallEngine = <Engine extends keyof Engines, Name extends keyof Engines[Engine] & string>(
  engine: Engine,
  name: Name,
  args: unknown[],
  paths?: unknown[],
) => Promise<ResultOf<Engines[Engine][Name]>>;

export function engines(fs: EnvFs, ctx: AdapterContext): CallEngine {
  return (engine, name, args, paths) =>
    callEngine(fs, ctx, new URL(`./${engine}.offload.js`, import.meta.url), name, args, paths);
}
