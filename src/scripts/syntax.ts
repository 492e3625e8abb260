import type { Program } from "acorn";
import type { Content } from "../vfs/content.js";
import { messageOf } from "../vfs/errors.js";
import { formatBytes } from "../workspace/limits.js";
import { bounded } from "./bounded.js";
import { errorAt, ScriptError, type Source } from "./errors.js";
import { isTypeScriptPath } from "./kinds.js";
import { offsetAt, type Position, positionAt } from "./positions.js";

/** Some 2,500 lines, and about as much as the parsers get through in one slice of the host's time. */
const MAX_SCRIPT_BYTES = 100 * 1024;

export interface ScriptText extends Source {
  /** The text without its types, line for line. */
  javascript: string;
  /** Where in `text` an offset of `javascript` came from. It may parse again, so call it inside `bounded`. */
  locate(offset: number): Position;
}

export async function textOf(path: string, content: Content): Promise<string> {
  const bytes = await content.bytes();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // The full decoder is loaded only here, to keep it off the way to the first run.
    const { decodeText } = await import("../vfs/text.js");
    try {
      return decodeText(bytes);
    } catch {
      throw new ScriptError(`${path} is not UTF-8 text, so it can't be a module. Write it again as text.`, path);
    }
  }
}

function syntaxAdvice(rest: string): string {
  if (rest.trim() === "") return "The file ends too soon: close each open bracket, and check that it wasn't cut off.";
  if (/^@\w/.test(rest)) return "Decorators are not supported: call the function on the class or method instead.";
  return "Correct it and write the file again.";
}

/** Both parsers throw a `SyntaxError` with an offset in `pos`. */
function reporting<Result>(source: Source, locate: ScriptText["locate"], parse: () => Result): Result {
  try {
    return parse();
  } catch (error) {
    if (error instanceof ScriptError || error instanceof RangeError) throw error;
    const position = locate((error as { pos?: number }).pos ?? 0);
    const problem = `SyntaxError: ${messageOf(error).replace(/ \(\d+:\d+\)$/, "")}`.slice(0, 300);
    throw errorAt(source, position, problem, syntaxAdvice(source.text.slice(offsetAt(source.text, position))));
  }
}

async function withoutTypes(source: Source): Promise<ScriptText> {
  const { sourcePositions, stripTypes } = await import("./typescript.js");
  const inSource = (offset: number): Position => positionAt(source.text, offset);
  const javascript = await bounded(source.path, () => reporting(source, inSource, () => stripTypes(source)));
  return { ...source, javascript, locate: sourcePositions(source, javascript) };
}

export interface ParsedScript {
  script: ScriptText;
  program: Program;
}

async function parseAs(typescript: boolean, source: Source): Promise<ParsedScript> {
  const [{ parseModule }, script] = await Promise.all([
    import("./parser.js"),
    typescript
      ? withoutTypes(source)
      : { ...source, javascript: source.text, locate: (offset: number) => positionAt(source.text, offset) },
  ]);
  const parse = (): Program => reporting(source, script.locate, () => parseModule(script.javascript));
  return { script, program: await bounded(source.path, parse) };
}

export async function parseScript(path: string, content: Content): Promise<ParsedScript> {
  if (content.size > MAX_SCRIPT_BYTES) {
    const sizes = `${formatBytes(content.size)}, and a script may be at most ${formatBytes(MAX_SCRIPT_BYTES)}`;
    throw new ScriptError(`${path} is ${sizes}. Move its data to a file that it reads, or split it up.`, path);
  }
  const source = { path, text: await textOf(path, content) };
  try {
    return await parseAs(isTypeScriptPath(path), source);
  } catch (error) {
    const mayBeTypes = error instanceof ScriptError && error.line !== undefined && !isTypeScriptPath(path);
    if (mayBeTypes && (await parseAs(true, source).catch(() => null))) {
      error.message += ` If this is TypeScript, name it ${path.replace(/js$/, "ts")} instead.`;
    }
    throw error;
  }
}
