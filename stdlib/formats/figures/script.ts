import { type Token, tokenizer } from "acorn";
import { figuresInProse } from "./figure.js";

/** A number that stands in a script's text or arguments. */
export interface Typed {
  value: number;
  path: string;
  line: number;
  /** It is in a string, and so is never calculated with. */
  isText: boolean;
  /** The variable or key that it is given to. */
  name?: string | undefined;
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
  /** The numbers that something is multiplied or divided by, or that are added to 1 for that. */
  factors: number[];
}

const LAYOUT_NAME =
  /^([xywh]|.*(width|height|size|indent|spacing|radius|rotate|transparency|timeout).*|margins?|left|right|top|bottom|before|after|line|level|col[wW]|row[hH]|offset)$/i;
const LONGEST_LABEL = 80;
/** A smaller whole number that is passed to a method is a place on a page, as in `doc.text(name, 300, y)`. */
const PAGE_POINTS = 850;
const POWER_OF_TEN = /^(1[0_]*|1e\d)$/;
/** A query, or the part of one that follows a value in a template. */
const QUERY = /\bselect\b[\s\S]*\b(from|sum\(|count\()|^\W*(where|group by|and|having)\b[\s\S]*([<>=]|\bby\b)/i;
const QUERY_WORD = /--.*|'(?:[^']|'')*'|"[^"]*"|\d+(?:\.\d+)?|\$?\w+|[<>]=?|\S/g;

interface Word {
  label: string;
  spelling: string;
  value: unknown;
  line: number;
}

/** A query is code too: its strings are labels, and its numbers are compared and calculated with. */
function wordsOfQuery(query: string, line: number, comments: string[]): Word[] {
  return (query.match(QUERY_WORD) ?? []).flatMap((word, at, all): Word[] => {
    if (word.startsWith("--")) {
      comments.push(word);
      return [];
    }
    if (word.startsWith("'"))
      return [{ label: "string", spelling: word, value: word.slice(1, -1).replace(/^%|%$/g, ""), line }];
    if (/^\d/.test(word)) return [{ label: "num", spelling: word, value: Number(word), line }];
    if (/^\$\w/.test(word)) return [{ label: "name", spelling: word, value: word.slice(1), line }];
    const isBound = /^between$/i.test(word) || (/^and$/i.test(word) && /^between$/i.test(all[at - 2] ?? ""));
    return [{ label: "sign", spelling: isBound ? ">=" : word, value: word, line }];
  });
}

function wordsOf(text: string, comments: string[]): Word[] {
  const words: Word[] = [];
  const onComment = (_isBlock: boolean, comment: string): void => void comments.push(comment);
  try {
    for (const token of tokenizer(text, { ecmaVersion: "latest", locations: true, onComment })) {
      const { type, value, start, end, loc } = token as Token & { value?: unknown };
      const [{ label }, line] = [type, loc?.start.line ?? 1];
      const isQuery = text.includes("env:sql") && /^(string|template)$/.test(label) && QUERY.test(String(value));
      if (isQuery) for (const word of wordsOfQuery(String(value), line, comments)) words.push(word);
      else words.push({ label, spelling: text.slice(start, end).replaceAll('"', ""), value, line });
    }
  } catch {
    // Such as a decorator. What came before it is still of use.
  }
  return words;
}

export function scriptFacts(scripts: ReadonlyArray<{ path: string; text: string }>): ScriptFacts {
  const comments: string[] = [];
  const facts = { strings: new Set<string>(), patterns: [] as string[], typed: [] as Typed[] };
  // Each holds numbers, and the names of variables or keys.
  const [compared, multiplied] = [new Set<unknown>(), new Set<unknown>()];
  for (const { path, text } of scripts) {
    const words = wordsOf(text, comments);
    const spelt = (at: number): string => words[at]?.spelling ?? "";
    /** For each open bracket, whether it holds the arguments of a method. */
    const brackets: boolean[] = [];
    words.forEach(({ label, value, line }, at) => {
      if (/^[([{]$|^\$\{$/.test(label))
        brackets.push(label === "(" && spelt(at - 2) === "." && spelt(at - 3) !== "Math");
      if (/^[)\]}]$/.test(label)) brackets.pop();
      if (label === "string" || label === "template") {
        const string = String(value);
        if (string.length <= LONGEST_LABEL) facts.strings.add(string);
        const figures = (["point", "comma"] as const).flatMap((mark) => figuresInProse(string, mark));
        for (const figure of figures) facts.typed.push({ value: figure.value, path, line, isText: true });
      }
      if (label === "regexp")
        facts.patterns.push(...((value as { pattern: string }).pattern.toLowerCase().match(/\p{L}{3,}/gu) ?? []));
      if ((label !== "num" && label !== "name") || spelt(at + 1) === ".") return;
      let first = at;
      while (spelt(first - 1) === ".") first -= 2;
      const [other, before, after] = [spelt(first - 2), spelt(first - 1), spelt(at + 1)];
      const times = (sign: string, by: string): boolean => /^(\*\*?|\/|\*=)$/.test(sign) && !POWER_OF_TEN.test(by);
      const isFactor = times(before, other) || times(after, spelt(at + 2)) || (other === "1" && /^[-+]$/.test(before));
      if (/^[<>]=?$/.test(before) && !/^(length|size|[ijk]|index)$/.test(other)) compared.add(value);
      if (POWER_OF_TEN.test(spelt(at)) && [before, after].some((sign) => /^[*/]$/.test(sign))) return;
      if (isFactor) multiplied.add(value);
      const name = before === "=" || before === ":" ? other : undefined;
      // What is only compared with is never printed.
      const isCompared = [before, after].some((sign) => /^([<>]=?|[=!]==?)$/.test(sign));
      const isPlace =
        brackets.at(-1) && Number.isInteger(value) && Number(value) < PAGE_POINTS && /^[(,]$/.test(before);
      if (typeof value === "number" && !isPlace && !isCompared && !LAYOUT_NAME.test(name ?? ""))
        facts.typed.push({ value, path, line, isText: false, name });
    });
  }
  const numbersOf = (used: Set<unknown>): number[] => {
    const named = facts.typed.filter(({ name }) => name && used.has(name)).map(({ value }) => value);
    return [...new Set([...used, ...named])].filter((each) => typeof each === "number");
  };
  return {
    ...{ ...facts, limits: numbersOf(compared), factors: numbersOf(multiplied) },
    code: scripts.map(({ text }) => text).join("\n"),
    comments: comments.join("\n").toLowerCase(),
  };
}
