import { offsetAt } from "./positions.js";
import type { ScriptText } from "./syntax.js";
import { closerOf, type ScriptToken, scriptTokens } from "./typescript.js";

/** A function's types, as its source spells them. */
export interface FunctionSignature {
  typeParameters: string;
  parameters: { optional: boolean; type: string | undefined }[];
  returns: string | undefined;
}

const OPENERS = ["(", "[", "{", "${"];
const STATEMENT_WORDS = /^(?:export|import|interface|type|declare|enum|function|abstract)$/;

/** The type annotations and type declarations of a TypeScript module. */
export class Annotations {
  private readonly script: ScriptText;
  private readonly tokens: ScriptToken[];
  /** The statements that declare or import each top-level type. */
  private readonly declarations = new Map<string, string[]>();
  private readonly enums = new Set<string>();

  constructor(script: ScriptText) {
    this.script = script;
    this.tokens = scriptTokens(script.text);
    for (let at = 0; at < this.tokens.length; at = this.skip(at)) this.collect(at);
  }

  /** The source between the start of a statement and the token before it, which holds its comments. */
  commentsBefore(offset: number): string {
    let at = this.tokenAt(offset);
    // What was stripped from the front of a statement, such as the `export` of an overload, is not a comment.
    while (this.word(at - 1) === "export") at--;
    return this.gapBefore(at);
  }

  /** Of the function that starts at an offset of the JavaScript. */
  signatureAt(offset: number): FunctionSignature {
    const signature: FunctionSignature = { typeParameters: "", parameters: [], returns: undefined };
    let at = this.tokenAt(offset);
    while (at < this.tokens.length && (this.tokens[at]?.isType || !["(", "=>"].includes(this.word(at)))) at++;
    if (this.word(at) !== "(") return signature;
    let first = at;
    while (this.tokens[first - 1]?.isType) first--;
    if (this.word(first) === "<") signature.typeParameters = this.slice(first, at);
    const close = closerOf(this.tokens, at);
    // A `this` parameter is all type.
    for (at = this.typeEnd(at + 1); at < close; at++) {
      if (this.word(at) === ",") at++;
      while (at < close && !this.tokens[at]?.isType && ![",", "="].includes(this.word(at))) at = this.skip(at);
      const optional = this.word(at) === "?";
      signature.parameters.push({ optional, type: this.annotation(optional ? at + 1 : at) });
      while (at < close && (this.tokens[at]?.isType || this.word(at) !== ",")) at = this.skip(at);
    }
    return { ...signature, returns: this.annotation(close + 1) };
  }

  /** The declarations that `text` needs to stand alone. `values` are the names that only the script's code defines. */
  neededBy(text: string, values: ReadonlySet<string>): string[] {
    const needed = new Set([text]);
    for (const part of needed) {
      // A field's or parameter's name refers to nothing.
      const code = part.replace(
        /\/\*[\s\S]*?\*\/|\/\/.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?<=[{(,;\n]\s*)[\w$]+\??:/g,
        " ",
      );
      for (const name of code.match(/[\w$\u00aa-\uffff]+/g) ?? []) {
        const declared = this.declarations.get(name);
        for (const statement of declared ?? []) needed.add(statement);
        if (!values.has(name) || this.isEnum(name) || declared?.some((statement) => statement.startsWith("import")))
          continue;
        needed.add(`declare const ${name}: any;`);
      }
    }
    return [...needed].slice(1);
  }

  isEnum(name: string): boolean {
    return this.enums.has(name);
  }

  private word(at: number): string {
    return this.tokens[at]?.text ?? "";
  }

  private skip(at: number): number {
    return (OPENERS.includes(this.word(at)) && this.word(at + 1) !== "`" ? closerOf(this.tokens, at) : at) + 1;
  }

  private slice(first: number, end: number): string {
    return this.script.text.slice(this.tokens[first]?.start, this.tokens[end - 1]?.end);
  }

  private gapBefore(at: number): string {
    return this.script.text.slice(this.tokens[at - 1]?.end ?? 0, this.tokens[at]?.start);
  }

  private tokenAt(offset: number): number {
    const start = offsetAt(this.script.text, this.script.locate(offset));
    return this.tokens.findIndex(({ end }) => end > start);
  }

  private typeEnd(first: number): number {
    let at = first;
    while (this.tokens[at]?.isType) at++;
    return at;
  }

  private annotation(colon: number): string | undefined {
    return this.word(colon) === ":" && this.tokens[colon]?.isType
      ? this.slice(colon + 1, this.typeEnd(colon))
      : undefined;
  }

  private declare(name: string, statement: string): void {
    this.declarations.set(name, [...(this.declarations.get(name) ?? []), statement]);
  }

  private collect(at: number): void {
    const [keyword, name] = [this.word(at), this.word(at + 1)];
    if (this.word(at - 1) === "." || !/^[\w${*\u00aa-\uffff]/.test(name)) return;
    if (keyword === "import") {
      let end = at + 1;
      while (end < this.tokens.length && !/^["']/.test(this.word(end))) end++;
      const bound = this.tokens.slice(at + 1, end - 1).filter((_, index) => this.word(at + index + 2) !== "as");
      for (const { text } of bound)
        if (!["type", "as"].includes(text)) this.declare(text, `${this.slice(at, end + 1)};`);
    } else if (keyword === "enum") {
      const text = this.slice(at, this.skip(at + 2));
      this.enums.add(name);
      // An ambient enum can't compute its members.
      this.declare(name, /\(/.test(text) ? `type ${name} = number;` : `declare ${text}`);
    } else if (keyword === "class" && name !== "{" && name !== "extends") {
      const generic = this.word(at + 2) === "<";
      this.declare(name, `type ${name}${generic ? "<A = any, B = any, C = any>" : ""} = any;`);
    } else if (
      /^(?:type|interface)$/.test(keyword) &&
      this.tokens[at]?.isType &&
      /^(?:[=<{]|extends)$/.test(this.word(at + 2))
    ) {
      let end = at + 2;
      const startsStatement = (): boolean =>
        STATEMENT_WORDS.test(this.word(end)) && !["(", "."].includes(this.word(end + 1));
      while (this.tokens[end]?.isType && this.word(end) !== ";" && !startsStatement()) end = this.skip(end);
      const doc =
        /\/\*\*(?:(?!\*\/)[\s\S])*\*\/\s*$/.exec(this.gapBefore(this.word(at - 1) === "export" ? at - 1 : at))?.[0] ??
        "";
      this.declare(name, `${doc}${this.slice(at, end)}${keyword === "type" ? ";" : ""}`);
    }
  }
}
