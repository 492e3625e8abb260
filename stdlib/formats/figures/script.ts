import { type Token, tokenizer } from "acorn";
import { figuresInProse } from "./figure.js";

/** A number that stands in a script's text or arguments. */
export interface Typed {
  value: number;
  path: string;
  line: number;
  /** It is in a string, and so is never calculated with. */
  isText: boolean;
}

/** What the scripts that made a file say for themselves. The checks use it to know what to try, and judge by results. */
export interface ScriptFacts {
  code: string;
  comments: string;
  /** Each short string as it is spelt, and each word of a regular expression in lower case. */
  strings: Set<string>;
  patterns: string[];
  typed: Typed[];
  /** The numbers that something is compared with. */
  limits: number[];
}

const LAYOUT_NAME =
  /^([xywh]|.*(width|height|size|indent|spacing|radius|rotate|transparency|timeout).*|margins?|left|right|top|bottom|before|after|line|level|col[wW]|row[hH]|offset)$/i;
const LONGEST_LABEL = 80;

type Word = Token & { value?: unknown };

function tokensOf(text: string, comments: string[]): Word[] {
  const tokens: Word[] = [];
  const onComment = (_isBlock: boolean, comment: string): void => void comments.push(comment);
  try {
    for (const token of tokenizer(text, { ecmaVersion: "latest", locations: true, onComment })) tokens.push(token);
  } catch {
    // Such as a decorator. What came before it is still of use.
  }
  return tokens;
}

export function scriptFacts(scripts: ReadonlyArray<{ path: string; text: string }>): ScriptFacts {
  const comments: string[] = [];
  const facts = { strings: new Set<string>(), patterns: [] as string[], typed: [] as Typed[], limits: [] as number[] };
  const [constants, compared] = [new Map<string, number>(), new Set<string>()];
  for (const { path, text } of scripts) {
    const tokens = tokensOf(text, comments);
    const spelt = (at: number): string => text.slice(tokens[at]?.start ?? 0, tokens[at]?.end ?? 0).replaceAll('"', "");
    tokens.forEach(({ type: { label }, value, loc }, at) => {
      const [line, before, name] = [loc?.start.line ?? 1, spelt(at - 1), spelt(at - 2)];
      const isCompared = /^[<>]=?$/.test(before) && !/^(length|size|[ijk]|index)$/.test(name);
      if (label === "string" || label === "template") {
        const string = String(value);
        if (string.length <= LONGEST_LABEL) facts.strings.add(string);
        const figures = (["point", "comma"] as const).flatMap((mark) => figuresInProse(string, mark));
        for (const figure of figures) facts.typed.push({ value: figure.value, path, line, isText: true });
      } else if (label === "regexp") {
        facts.patterns.push(...((value as { pattern: string }).pattern.toLowerCase().match(/\p{L}{3,}/gu) ?? []));
      } else if (label === "name" && isCompared) compared.add(spelt(at + 1) === "." ? spelt(at + 2) : spelt(at));
      else if (label === "num" && typeof value === "number") {
        const isNamed = before === "=" || before === ":";
        if (isCompared) facts.limits.push(value);
        if (isNamed) constants.set(name, value);
        const isScale = /^10*$/.test(String(value)) && [before, spelt(at + 1)].some((each) => /^[*/]$/.test(each));
        if (!isScale && !(isNamed && LAYOUT_NAME.test(name))) facts.typed.push({ value, path, line, isText: false });
      }
    });
  }
  const limits = [...facts.limits, ...[...compared].flatMap((name) => constants.get(name) ?? [])];
  const code = scripts.map(({ text }) => text).join("\n");
  return { ...facts, limits: [...new Set(limits)], code, comments: comments.join("\n").toLowerCase() };
}
