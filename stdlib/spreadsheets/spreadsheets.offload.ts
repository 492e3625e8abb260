import type { Finding, TextSection } from "../../src/support/findings.js";
import type { Outcome } from "../calls/engine-call.js";
import type { TreeFile } from "../formats/image/open.js";
import type { Source } from "../formats/inputs.js";
import { type Inputs, input } from "../formats/inputs.js";
import type { WorkbookSettings } from "./call.js";

/** Each binding's code, loaded at its first call, so that a read waits for neither the writer nor the calculator. */
const reading = (): Promise<typeof import("./reading.js")> => import("./reading.js");
const writing = (): Promise<typeof import("./writing.js")> => import("./writing.js");
const converting = (): Promise<typeof import("./converting.js")> => import("./converting.js");
const editing = (): Promise<typeof import("./editing.js")> => import("./editing.js");

const BINDINGS = {
  describe: async () => (await reading()).describe,
  sheets: async () => (await reading()).sheets,
  read: async () => (await reading()).read,
  readRows: async () => (await reading()).readRows,
  write: async () => (await writing()).write,
  writeSheets: async () => (await writing()).writeSheets,
  toCsv: async () => (await converting()).toCsv,
  fromCsv: async () => (await converting()).fromCsv,
  append: async () => (await import("./appending.js")).append,
  edit: async () => (await editing()).edit,
  diff: async () => (await import("./comparing.js")).diff,
  update: async () => (await editing()).update,
  recalculate: async () => (await editing()).recalculate,
};

export type BindingName = keyof typeof BINDINGS;

export async function run(
  [name, args, settings]: [BindingName, unknown[], WorkbookSettings],
  inputs: Inputs,
): Promise<Outcome<unknown>> {
  return (await BINDINGS[name]())({ ...settings, args, inputs, bytes: input(inputs, args[0] as string) });
}

export async function check(path: string, source: Source, originals: readonly TreeFile[]): Promise<Finding[]> {
  return (await import("./checks.js")).check(path, source, originals);
}

export async function text(path: string, source: Source): Promise<TextSection[]> {
  return (await import("./checks.js")).workbookText(path, source);
}
