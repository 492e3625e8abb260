// The CommonJS build by its path, so that one copy of the parser serves both imports.
import { transform } from "sucrase/dist/index.js";
import { parse } from "sucrase/dist/parser/index.js";
import { errorAt, type ScriptSource } from "./errors.js";
import { lineStarts, positionAt, type SourcePosition, skipTrivia } from "./positions.js";

export interface ScriptToken {
  text: string;
  start: number;
  end: number;
  /** Whether it is part of a type, and so absent from the JavaScript. */
  isType: boolean;
}

export function scriptTokens(text: string): ScriptToken[] {
  return parse(text, false, true, false).tokens.map(({ start, end, isType }) => ({
    text: text.slice(start, end),
    start,
    end,
    isType,
  }));
}

/** The index of the bracket that closes the one at `open`. */
export function closerOf(tokens: ScriptToken[], open: number): number {
  for (let at = open, depth = 0; at < tokens.length; at++) {
    const text = tokens[at]?.text ?? "";
    // The text between a template's backticks is a token too, and can be a bracket.
    if (tokens[at + 1]?.text === "${" || (tokens[at + 1]?.text === "`" && isTemplateText(tokens, at))) continue;
    if (["(", "[", "{", "${"].includes(text)) depth++;
    else if ([")", "]", "}"].includes(text) && --depth === 0) return at;
  }
  return tokens.length;
}

function isTemplateText(tokens: ScriptToken[], at: number): boolean {
  return ["`", "}"].includes(tokens[at - 1]?.text ?? "");
}

/** Sucrase takes a namespace for a type, and would drop the code inside it. */
function refuseNamespaces(source: ScriptSource): void {
  if (!/\b(?:namespace|module)\s/.test(source.text)) return;
  const tokens = scriptTokens(source.text);
  for (let at = 0; at < tokens.length; at++) {
    const [keyword, name, next] = tokens.slice(at, at + 3);
    if (!keyword?.isType || !name || !next) continue;
    if (keyword.text === "declare" && ["global", "module", "namespace"].includes(name.text)) {
      while (tokens[at + 1]?.isType && tokens[at]?.text !== "{") at++;
      if (tokens[at]?.text === "{") at = closerOf(tokens, at);
    } else if (/^(?:namespace|module)$/.test(keyword.text) && /^[\w$\u00aa-\uffff]/.test(name.text)) {
      if (next.text !== "{" && next.text !== ".") continue;
      const advice = `Use a plain object (const ${name.text} = { ... }) or a file of its own. One that holds only types can be a "declare namespace".`;
      throw errorAt(source, positionAt(source.text, keyword.start), "TypeScript namespaces are not supported", advice);
    }
  }
}

/** The JavaScript of a TypeScript module, line for line. */
export function stripTypes(source: ScriptSource): string {
  const { code } = transform(source.text, { transforms: ["typescript"], disableESTransforms: true });
  refuseNamespaces(source);
  return code;
}

/**
 * Takes an offset of `javascript` back to the source, by pairing off the tokens of its line. Sucrase's own source map
 * is not used: its columns are lost after the first template that opens or closes with a substitution.
 */
export function sourcePositions({ text }: ScriptSource, javascript: string): (offset: number) => SourcePosition {
  let code: ScriptToken[] | undefined;
  return (offset) => {
    code ??= scriptTokens(text).filter((token) => !token.isType && token.text !== "");
    const { line, column } = positionAt(javascript, offset);
    const [lineStart = 0, lineEnd = Number.POSITIVE_INFINITY] = lineStarts(text).slice(line - 1, line + 1);
    const tokens = code.filter(({ start }) => start >= lineStart && start < lineEnd);
    // What comes before the first token may be the end of a comment or a template.
    const lead = text.slice(lineStart, tokens[0]?.start ?? lineStart);
    let at = offset - (column - 1);
    if (javascript.startsWith(lead, at)) at += lead.length;
    for (const token of tokens) {
      const start = javascript.startsWith(token.text, at) ? at : skipTrivia(javascript, at);
      if (!javascript.startsWith(token.text, start)) continue;
      at = start + token.text.length;
      if (at > offset) return { line, column: Math.max(1, token.start - lineStart + 1 + offset - start) };
    }
    return { line, column };
  };
}
