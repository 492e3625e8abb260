import { messageOf } from "../../support/errors.js";
import type { Finding } from "../../support/findings.js";
import { decodeText } from "../../support/text.js";
import { extname } from "../../vfs/paths.js";
import { findLeftovers } from "./leftovers.js";

/** Text that people read. In source code and templates, `undefined` and `{{name}}` belong. */
const READ_BY_PEOPLE = /^\.(txt|md|markdown|csv|tsv|json|jsonl|html?|svg|xml|eml|ics|rtf|srt|vtt|)$/;

export function isProse(path: string): boolean {
  return READ_BY_PEOPLE.test(extname(path).toLowerCase());
}

export function emptyFinding(): Finding {
  return { kind: "empty", where: "the file", message: "It is empty.", fix: "Check that the script had data to write." };
}

/** `module` is the one that handles the format that the file should have. */
export function unopenableFinding(cause: string, module?: string): Finding {
  const fix = module
    ? `Write it again from a script, with env:${module}: see /std/${module}/README.md.`
    : "Write it again with the module or library for its format.";
  return { kind: "wont-open", where: "the file", message: `It won't open: ${cause.replace(/\.?$/, ".")}`, fix };
}

/** The findings for a text file that no module reads. */
export function checkPlainText(path: string, bytes: Uint8Array): Finding[] {
  const extension = extname(path).toLowerCase();
  let text: string;
  try {
    text = decodeText(bytes, { path });
  } catch {
    // A deliverable may be in a legacy encoding on purpose, and what is looked for is ASCII.
    text = Buffer.from(bytes).toString("latin1");
  }
  if (text.trim() === "") return [emptyFinding()];
  try {
    if (extension === ".json") JSON.parse(text);
  } catch (error) {
    return [unopenableFinding(messageOf(error))];
  }
  return findLeftovers([{ where: "", text: withoutCode(text, extension) }]);
}

/** Blanks the code in a page or a Markdown file, keeping its lines. */
function withoutCode(text: string, extension: string): string {
  const blank = (code: string): string => code.replace(/[^\n]+/g, "");
  if (/^\.(html?|svg)$/.test(extension)) return text.replace(/<(script|style|code)\b[\s\S]*?(?:<\/\1>|$)/gi, blank);
  return /^\.(md|markdown)$/.test(extension) ? text.replace(/```[\s\S]*?(?:```|$)|`[^`\n]*`?/g, blank) : text;
}
