import * as z from "zod/mini";
import { hasBytes } from "../modules/file-match.js";
import { Content } from "../vfs/content.js";
import { decodeText } from "../vfs/text.js";
import { encodeLike } from "../workspace/append.js";
import { writeFile } from "../workspace/file-operations.js";
import { assertText } from "./reply/lines.js";
import { defineVerb, pathInput } from "./verb.js";

const BYTE_ORDER_MARK = "\ufeff";

export const editFileVerb = defineVerb({
  name: "edit_file",
  description: "Replace text that occurs exactly once in a file.",
  input: z.strictObject({ path: pathInput, old_str: z.string().check(z.minLength(1)), new_str: z.string() }),
  mutates: true,
  run: ({ path, old_str, new_str }, call) =>
    call.workspace.transact({ op: "edit" }, async (session) => {
      const bytes = await (await session.open(path)).content.bytes();
      assertText(call, path, bytes);
      const text = editable(path, bytes);
      // read_file doesn't show carriage returns, so the model can't know to type them.
      const typed = (part: string): string => (text.includes("\r\n") ? part.replace(/\r?\n/g, "\r\n") : part);
      const old = text.includes(old_str) ? old_str : typed(old_str);
      const at = onlyPlace(path, text, old);
      const mark = hasBytes(bytes, encodeLike(bytes, BYTE_ORDER_MARK));
      const edited = (mark ? BYTE_ORDER_MARK : "") + text.slice(0, at) + typed(new_str) + text.slice(at + old.length);
      await writeFile(session, path, Content.copyOf(encodeLike(bytes, edited)));
      return `edited ${path} at line ${lineAt(text, at)}`;
    }),
});

function editable(path: string, bytes: Uint8Array): string {
  try {
    return decodeText(bytes);
  } catch (cause) {
    throw new Error(`${path} is not UTF-8. Change it in a script, with readFile(path, { encoding }) from env:fs.`, {
      cause,
    });
  }
}

function onlyPlace(path: string, text: string, old: string): number {
  const first = text.indexOf(old);
  if (first === -1) {
    const start = text.indexOf(old.trim().split("\n", 1)[0]?.trim() || old);
    const near =
      start === -1 ? "" : ` Its first line is at line ${lineAt(text, start)}, so the rest or its spacing differs.`;
    throw new Error(`old_str is not in ${path}.${near} Copy it exactly from read_file, without the line numbers.`);
  }
  const second = text.indexOf(old, first + 1);
  if (second !== -1) {
    const lines = `lines ${lineAt(text, first)} and ${lineAt(text, second)}`;
    throw new Error(
      `old_str is in ${path} more than once (${lines}). Add the text around it, so that it matches once.`,
    );
  }
  return first;
}

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}
