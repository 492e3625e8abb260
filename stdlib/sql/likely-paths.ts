// The engine says which files a call needs, but takes a while to start. This is the host's own quick reading.

export const MAX_SQL_CHARACTERS = 1_000_000;
const WORD = /--.*|\/\*[\s\S]*?(?:\*\/|$)|'[^']*(?:''[^']*)*'|"[^"]*(?:""[^"]*)*"|\w+|\S/g;

/** `named` has every path that the call could read or write. `read` has some that it surely reads, if it is sound. */
export function likelyPaths(name: string, [first, options]: unknown[]): { named: string[]; read: string[] } {
  const { tables, output } = Object(options);
  const given = name === "query" ? Object.values(Object(tables)).map((table) => Object(table).path ?? table) : [first];
  const isQuery = name === "query" && typeof first === "string" && first.length <= MAX_SQL_CHARACTERS;
  const words = (isQuery && first.match(WORD)) || [];
  const unquoted = (word: string): string => word.slice(1, -1).replaceAll(`${word[0]}${word[0]}`, `${word[0]}`);
  const isTable = (word: string, at: number): boolean =>
    word.startsWith("'/") && /^(from|join)$/i.test(words[at - 1] ?? "") && !/^distinct$/i.test(words[at - 2] ?? "");
  const texts = (all: unknown[]): string[] => [...new Set(all)].filter((each) => typeof each === "string");
  return {
    named: texts([output, ...given, ...words.filter((word) => /^('|"\/)/.test(word)).map(unquoted)]),
    read: texts([...given, ...words.filter(isTable).map(unquoted)]),
  };
}
