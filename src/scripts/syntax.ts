import type { Program } from "acorn";
import { messageOf } from "../support/errors.js";
import { formatBytes } from "../support/sizes.js";
import type { Content } from "../vfs/content.js";
import type { ParseStep } from "./bounded.js";
import { errorAt, ScriptError, type ScriptSource } from "./errors.js";
import { isTypeScriptPath } from "./kinds.js";
import { offsetAt, positionAt, type SourcePosition } from "./positions.js";

/** Some 50,000 lines. The syntax tree of dense code takes a hundred times its size. */
const MAX_SCRIPT_BYTES = 2 * 1024 * 1024;

// Loaded at first use, and kept, since each `import()` resolves its file again.
let parser: Promise<typeof import("./parser.js")> | undefined;
let typescript: Promise<typeof import("./typescript.js")> | undefined;

export interface ScriptText extends ScriptSource {
  /** The text without its types, line for line. */
  javascript: string;
  /** Where in `text` an offset of `javascript` came from. It may parse again, so call it inside a step. */
  locate(offset: number): SourcePosition;
}

export async function moduleText(path: string, content: Content): Promise<string> {
  const bytes = await content.bytes();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // The full decoder is loaded only here, to keep it off the way to the first run.
    const { decodeText } = await import("../support/text.js");
    try {
      return decodeText(bytes);
    } catch {
      throw new ScriptError(`${path} is not UTF-8 text, so it can't be a module. Write it again as text.`, path);
    }
  }
}

function syntaxAdvice(text: string, offset: number): string {
  const rest = text.slice(offset);
  if (rest.trim() === "") return "The file ends too soon: close each open bracket, and check that it wasn't cut off.";
  if (/^@\w/.test(rest)) return "Decorators are not supported: call the function on the class or method instead.";
  // Acorn stops inside the escape, and sucrase after the word that follows it.
  if (/\\n[\w$]*\s*.?$/.test(text.slice(Math.max(0, offset - 40), offset + 1)) || rest.startsWith("\\n")) {
    return "The text has \\n where a line should end: write it again with real line breaks.";
  }
  return "Correct it and write the file again.";
}

/** Both parsers throw a `SyntaxError` with an offset in `pos`. */
function reporting<Result>(source: ScriptSource, locate: ScriptText["locate"], parse: () => Result): Result {
  try {
    return parse();
  } catch (error) {
    if (error instanceof ScriptError || error instanceof RangeError) throw error;
    // Sucrase lets some faults through its parser, and then trips over them.
    if (error instanceof TypeError) {
      const advice = "Look for a keyword or a bracket that is out of place.";
      throw new ScriptError(
        `${source.path}: SyntaxError: the parser could not tell at which line. ${advice}`,
        source.path,
      );
    }
    const position = locate((error as { pos?: number }).pos ?? 0);
    const problem = `SyntaxError: ${messageOf(error).replace(/ \(\d+:\d+\)$/, "")}`.slice(0, 300);
    throw errorAt(source, position, problem, syntaxAdvice(source.text, offsetAt(source.text, position)));
  }
}

export async function readSource(path: string, content: Content): Promise<ScriptSource> {
  if (content.size > MAX_SCRIPT_BYTES) {
    const sizes = `${formatBytes(content.size)}, and a script may be at most ${formatBytes(MAX_SCRIPT_BYTES)}`;
    throw new ScriptError(`${path} is ${sizes}. Move its data to a file that it reads, or split it up.`, path);
  }
  return { path, text: await moduleText(path, content) };
}

export async function withoutTypes(
  step: ParseStep,
  source: ScriptSource,
  typed = isTypeScriptPath(source.path),
): Promise<ScriptText> {
  const inSource = (offset: number): SourcePosition => positionAt(source.text, offset);
  if (!typed) return { ...source, javascript: source.text, locate: inSource };
  typescript ??= import("./typescript.js");
  const { sourcePositions, stripTypes } = await typescript;
  const javascript = await step(() => reporting(source, inSource, () => stripTypes(source)));
  return { ...source, javascript, locate: sourcePositions(source, javascript) };
}

export interface ParsedScript {
  script: ScriptText;
  program: Program;
}

async function parseAs(step: ParseStep, source: ScriptSource, typed?: boolean): Promise<ParsedScript> {
  parser ??= import("./parser.js");
  const [{ parseModule }, script] = await Promise.all([parser, withoutTypes(step, source, typed)]);
  return { script, program: await step(() => reporting(source, script.locate, () => parseModule(script.javascript))) };
}

export async function parseScript(step: ParseStep, source: ScriptSource): Promise<ParsedScript> {
  const { path, text } = source;
  // As JavaScript, a fenced block is two templates, and may well parse.
  const fence = /^\s*(?=```)/.exec(text);
  if (fence) {
    const advice = "Write only the code, without the ``` lines around it.";
    throw errorAt(source, positionAt(text, fence[0].length), "SyntaxError: this is a Markdown fence", advice);
  }
  try {
    return await parseAs(step, source);
  } catch (error) {
    const mayBeTypes = error instanceof ScriptError && error.line !== undefined && !isTypeScriptPath(path);
    const unlessFaulty = (other: unknown): unknown => (other instanceof ScriptError ? null : Promise.reject(other));
    if (mayBeTypes && (await parseAs(step, source, true).catch(unlessFaulty))) {
      error.message += ` If this is TypeScript, name it ${path.replace(/js$/, "ts")} instead.`;
    }
    throw error;
  }
}
