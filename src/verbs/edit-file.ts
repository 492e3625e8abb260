import * as z from "zod/mini";
import { ScriptError } from "../scripts/errors.js";
import { asBuffer } from "../support/bytes.js";
import { pace } from "../support/pace.js";
import { newlineOf, transcodeText } from "../support/text.js";
import { encodeLike } from "../vfs/append.js";
import { Content } from "../vfs/content.js";
import { isMarkedUtf16, lineWindow } from "../vfs/lines.js";
import { writeFile } from "../workspace/file-operations.js";
import { assertText, isUnicode, quotedLines } from "./reply/lines.js";
import { defineVerb, pathInput } from "./verb.js";

const MAX_QUOTED_LINES = 20;
const MAX_QUOTED_CHARACTERS = 300;

export const editFileVerb = defineVerb({
  name: "edit_file",
  description: "Replace text that occurs exactly once in a file.",
  input: z.strictObject({ path: pathInput, old_str: z.string().check(z.minLength(1)), new_str: z.string() }),
  mutates: true,
  run: ({ path, old_str, new_str }, call) =>
    call.gateway.transact({ op: "edit" }, async (session) => {
      const file = call.gateway.whole(path, (await session.open(path)).content);
      await assertText(call, path, file);
      const bytes = await file.bytes(call.signal);
      if (!isUnicode(bytes))
        throw new Error(`${path} is not UTF-8. Change it in a script, with readFile(path, { encoding }) from env:fs.`);
      // UTF-8 is edited as bytes, since decoding a large file would hold up the host.
      const isWide = isMarkedUtf16(bytes);
      const text = isWide ? await transcodeText(bytes, { path }) : asBuffer(bytes);
      // read_file doesn't show carriage returns, so the model can't know to type them.
      const newline = text.includes("\r\n") ? "\r\n" : newlineOf(text);
      const withReturns = (part: string): string => part.replace(/\r?\n/g, newline);
      await pace();
      const hasReturns = text.includes(withReturns(old_str));
      const [old, replacement] = hasReturns ? [withReturns(old_str), withReturns(new_str)] : [old_str, new_str];
      const at = await onlyPlace(path, text, old);
      if (old === replacement) return `${path} is unchanged: new_str is the same as old_str`;
      await pace();
      const edited = Buffer.concat([
        text.subarray(0, at),
        Buffer.from(replacement),
        text.subarray(at + Buffer.byteLength(old)),
      ]);
      await pace();
      const content = Content.owning(isWide ? await widened(edited, bytes) : edited);
      await writeFile(session, path, content).catch((cause: unknown) => {
        if (!(cause instanceof ScriptError)) throw cause;
        // Its message quotes the edited text, which the next old_str must not be copied from.
        throw new Error(`${cause.message}\nThe edit was not made: ${path} is as it was.`, { cause });
      });
      return `edited ${path} at line ${await lineAt(text, at)}`;
    }),
});

/** UTF-8 as the UTF-16 that `original` is in, with its byte-order mark. */
async function widened(text: Buffer, original: Uint8Array): Promise<Buffer> {
  const encoded = await transcodeText(text, {}, (piece) => encodeLike(original, piece));
  await pace();
  return Buffer.concat([original.subarray(0, 2), encoded]);
}

async function onlyPlace(path: string, text: Buffer, old: string): Promise<number> {
  await pace();
  const first = text.indexOf(old);
  if (first === -1) throw new Error(`old_str is not in ${path}. ${await nearMiss(text, old)}`);
  const second = text.indexOf(old, first + 1);
  if (second !== -1) {
    const lines = `lines ${await lineAt(text, first)} and ${await lineAt(text, second)}`;
    throw new Error(
      `old_str is in ${path} more than once (${lines}). Add the text around it, so that it matches once.`,
    );
  }
  return first;
}

async function nearMiss(text: Buffer, old: string): Promise<string> {
  const lines = old.trim().split("\n", MAX_QUOTED_LINES);
  const start = text.indexOf(lines[0]?.replace(/^\d+\t/, "").trim() || old);
  if (start === -1) return "Copy it exactly from read_file, without the line numbers.";
  const first = await lineAt(text, start);
  const there = await quotedLines(await lineWindow(text, { first, count: lines.length }), MAX_QUOTED_CHARACTERS);
  return `Its first line is at line ${first}, so the rest or its spacing differs. Copy from what is there:\n${there}`;
}

async function lineAt(text: Buffer, offset: number): Promise<number> {
  return (await lineWindow(text.subarray(0, offset + 1), { first: 1, count: 0 })).total;
}
