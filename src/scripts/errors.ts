import { WorkbenchError } from "../support/errors.js";
import { LINE_BREAK, type SourcePosition } from "./positions.js";

/** How much of a long line an error shows on each side of the fault. */
const EXCERPT_REACH = 80;

export interface ScriptSource {
  path: string;
  text: string;
}

/** A script that can't be saved or loaded as it is written. */
export class ScriptError extends WorkbenchError {
  override name = "ScriptError";
  readonly path: string;
  readonly line: number | undefined;
  readonly column: number | undefined;

  constructor(message: string, path: string, position?: { line: number | undefined; column: number | undefined }) {
    super(message);
    this.path = path;
    this.line = position?.line;
    this.column = position?.column;
  }
}

/** An error that shows the line at fault between the problem and the advice. */
export function errorAt(source: ScriptSource, position: SourcePosition, problem: string, advice: string): ScriptError {
  const { line, column } = position;
  const text = source.text.split(LINE_BREAK)[line - 1] ?? "";
  const start = Math.max(0, column - 1 - EXCERPT_REACH);
  const excerpt = text.slice(start, column + EXCERPT_REACH).replaceAll("\t", " ");
  const gutter = `  ${line} | ${start > 0 ? "…" : ""}`;
  const caret = "^".padStart(gutter.length + column - start);
  const message = [`${source.path}:${line}:${column}: ${problem}`, gutter + excerpt, caret, advice].join("\n");
  return new ScriptError(message, source.path, position);
}

export function tooDeep(path: string): ScriptError {
  const advice = "Split the expression into steps, or move the data to a .json file.";
  return new ScriptError(`${path} is nested too deeply to parse. ${advice}`, path);
}
