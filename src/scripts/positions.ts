export const LINE_BREAK = /\r\n?|[\n\u2028\u2029]/g;

const SPACE_OR_COMMENT = /\s+|\/\/.*|\/\*[\s\S]*?\*\//y;

/** Counted from 1. */
export interface SourcePosition {
  line: number;
  column: number;
}

export function positionAt(text: string, offset: number): SourcePosition {
  const lines = text.slice(0, offset).split(LINE_BREAK);
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}

export function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(LINE_BREAK), (match) => match.index + match[0].length)];
}

export function offsetAt(text: string, { line, column }: SourcePosition): number {
  return (lineStarts(text)[line - 1] ?? text.length) + column - 1;
}

/** The offset after any white space and comments. */
export function skipTrivia(code: string, start: number): number {
  let at = start;
  for (SPACE_OR_COMMENT.lastIndex = at; SPACE_OR_COMMENT.test(code); ) at = SPACE_OR_COMMENT.lastIndex;
  return at;
}
