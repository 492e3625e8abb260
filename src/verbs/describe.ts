import * as z from "zod/mini";
import { functionAt } from "../modules/bindings.js";
import { JSON_RESULT } from "../runtime/wire/tokens.js";
import { messageOf, notFound } from "../support/errors.js";
import type { Content } from "../vfs/content.js";
import { startOf, windowOf } from "../vfs/large-text.js";
import { isUnder } from "../vfs/paths.js";
import { findingsFor } from "./reply/deliverables.js";
import { fitJson } from "./reply/json.js";
import { isBinary, quotedLines } from "./reply/lines.js";
import { defineVerb, pathInput, type VerbCall } from "./verb.js";

const PREVIEW_LINES = 5;
const PREVIEW_LINE_CHARACTERS = 200;
const HEAD_BYTES = 16;

type Summary = Record<string, unknown>;

export const describeVerb = defineVerb({
  name: "describe",
  description:
    "Summarise any file without reading it all: its structure, and what is wrong with it. Use it on each input first.",
  input: z.strictObject({ path: pathInput }),
  mutates: false,
  async run({ path }, call) {
    const stat = await call.gateway.view.lookup(path);
    if (!stat) throw notFound(path);
    const summary = stat.kind === "dir" ? await ofDirectory(call, path) : await ofFile(call, path);
    const advice = summary.module
      ? `For all of it, call describe from ${summary.module} in a script.`
      : "Use read_file.";
    return fitJson({ path, ...summary }, call.budget, advice);
  },
});

async function ofDirectory({ gateway }: VerbCall, path: string): Promise<Summary> {
  const entries = await gateway.view.children(path);
  const files = entries.filter(({ kind }) => kind === "file").length;
  return { kind: "dir", entries: entries.length, files, directories: entries.length - files };
}

async function ofFile(call: VerbCall, path: string): Promise<Summary> {
  const { content } = await call.gateway.view.open(path);
  const isLarge = call.gateway.isLarge(content.seen());
  const bytes = await (isLarge ? startOf(content, call.signal) : content.bytes(call.signal));
  const whole = isLarge ? undefined : call.modules.moduleFor("handles", path, bytes);
  // Text has a preview to fall back on, and a compressed table has none.
  const module =
    whole ?? (isLarge || isBinary(bytes) ? call.modules.moduleFor("handlesLarge", path, bytes) : undefined);
  let summary: Summary;
  if (module && functionAt(module.bindings, ["describe"])) {
    const { name } = module.adapter;
    summary = await call
      .withAdapters(call.signal, (scope) => call.modules.call(scope, name, ["describe"], [path]))
      .then(
        (result) => ({ module: `env:${name}`, ...fieldsOf(result) }),
        async (error: unknown) => ({
          ...(await ofBytes(call, path, content)),
          moduleError: `env:${name}: ${messageOf(error)}`,
        }),
      );
  } else {
    summary = await ofBytes(call, path, content);
    if (isLarge) summary.note ??= `It is too large to read whole. ${call.gateway.waysToStream(path, !summary.binary)}`;
    else if (summary.binary)
      summary.note = "No mounted module reads this format. A script can get its bytes with readBytes.";
  }
  // What isn't a deliverable is checked too, where a module knows what to look for.
  if (!isUnder(path, "/out") && (!module?.adapter.check || summary.moduleError)) return summary;
  const found = await findingsFor(call, path, content);
  const own = Array.isArray(summary.findings) ? summary.findings : [];
  const known = new Set(own.map((finding) => JSON.stringify(finding)));
  return { ...summary, findings: [...own, ...found.filter((finding) => !known.has(JSON.stringify(finding)))] };
}

function fieldsOf(result: unknown): Summary {
  const encoded = (result as Summary | null)?.[JSON_RESULT];
  const value: unknown = encoded instanceof Uint8Array ? JSON.parse(new TextDecoder().decode(encoded)) : result;
  return typeof value === "object" && value !== null && !Array.isArray(value) ? { ...value } : { summary: value };
}

async function ofBytes({ signal }: VerbCall, path: string, content: Content): Promise<Summary> {
  const bytes = await startOf(content, signal);
  const binary = isBinary(bytes);
  const summary = { kind: "file", bytes: content.size, binary };
  if (binary) return { ...summary, head: Buffer.from(bytes.subarray(0, HEAD_BYTES)).toString("hex") };
  try {
    const window = await windowOf(content, { path, first: 1, count: PREVIEW_LINES, signal });
    return { ...summary, lines: window.total, preview: await quotedLines(window, PREVIEW_LINE_CHARACTERS) };
  } catch (error) {
    return { ...summary, note: messageOf(error) };
  }
}
