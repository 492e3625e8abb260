// A content stream is a list of operations: operands, and then the operator that takes them.

/** `start` and `end` are places in the stream. A string's `text` has its bytes, a character for each. */
export interface StreamToken {
  kind: "number" | "name" | "string" | "word" | "bracket";
  text: string;
  start: number;
  end: number;
}

/** The brackets of arrays and dictionaries are among its operands. An inline image is one operation, `BI`. */
export interface StreamOperation {
  operator: string;
  operands: StreamToken[];
  start: number;
  end: number;
  /** An inline image's bytes. */
  data?: string;
}

const TOKEN =
  /[\0\t\n\f\r ]*(?:%[^\r\n]*[\0\t\n\f\r ]*)*(?:(\/[^\0\t\n\f\r ()<>[\]{}/%]*)|(<<|>>|[[\]{})>])|(<[^>]*>?)|(\()|([^\0\t\n\f\r ()<>[\]{}/%]+))/y;
const ESCAPES: Readonly<Record<string, string>> = {
  n: "\n",
  r: "\r",
  t: "\t",
  b: "\b",
  f: "\f",
  "\n": "",
  "\r": "",
  "\r\n": "",
};
const CONSTANTS = ["true", "false", "null"];
/** An inline image ends at `EI`, if what follows is text. */
const IMAGE_END = /[\0\t\n\f\r >]EI(?=[\0\t\n\f\r ][\0\t\n\r -~]{0,12}$|[\0\t\n\f\r ][\t\n\r -~]{12}|$)/g;

function literalAt(stream: string, start: number): StreamToken {
  let end = start + 1;
  for (let depth = 1; end < stream.length && depth > 0; end++) {
    if (stream[end] === "\\") end++;
    else if (stream[end] === "(") depth++;
    else if (stream[end] === ")") depth--;
  }
  const text = stream
    .slice(start + 1, end - 1)
    .replace(/\\([0-7]{1,3}|\r\n|.)/gs, (_, code: string) =>
      /^[0-7]/.test(code) ? String.fromCharCode(Number.parseInt(code, 8) & 0xff) : (ESCAPES[code] ?? code),
    );
  return { kind: "string", text, start, end };
}

function tokenAt(stream: string, from: number): StreamToken | undefined {
  TOKEN.lastIndex = from;
  const [, name, bracket, hex, literal, word = ""] = TOKEN.exec(stream) ?? [];
  const raw = name ?? bracket ?? hex ?? literal ?? word;
  if (!raw) return undefined;
  const [start, end] = [TOKEN.lastIndex - raw.length, TOKEN.lastIndex];
  if (literal) return literalAt(stream, start);
  if (hex) {
    const digits = hex.replace(/[^\da-f]/gi, "");
    return {
      kind: "string",
      text: Buffer.from(digits.length % 2 ? `${digits}0` : digits, "hex").toString("latin1"),
      start,
      end,
    };
  }
  if (name) {
    const text = name
      .slice(1)
      .replace(/#([\da-f]{2})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
    return { kind: "name", text, start, end };
  }
  return { kind: bracket ? "bracket" : /^[-+.\d]+$/.test(word) ? "number" : "word", text: raw, start, end };
}

/** `stream` has a character for each byte. */
export function* operationsIn(stream: string): Generator<StreamOperation> {
  let operands: StreamToken[] = [];
  let image: number | undefined;
  for (let token = tokenAt(stream, 0); token; token = tokenAt(stream, token.end)) {
    if (token.kind !== "word" || CONSTANTS.includes(token.text)) operands.push(token);
    else if (token.text === "BI") [image, operands] = [token.start, []];
    else if (token.text === "ID" && image !== undefined) {
      IMAGE_END.lastIndex = token.end;
      const last = IMAGE_END.exec(stream)?.index ?? stream.length;
      const data = stream.slice(token.end + 1, last + 1);
      token.end = Math.min(stream.length, last + 3);
      yield { operator: "BI", operands, start: image, end: token.end, data };
      [image, operands] = [undefined, []];
    } else {
      yield { operator: token.text, operands, start: operands[0]?.start ?? token.start, end: token.end };
      operands = [];
    }
  }
}

export function numericOperands({ operands }: StreamOperation): number[] {
  return operands
    .filter(({ kind }) => kind === "number")
    .map(({ text }) => Number.parseFloat(text.replace(/^-+/, "-")) || 0);
}

export function hexString(bytes: string): string {
  return `<${Buffer.from(bytes, "latin1").toString("hex")}>`;
}

/** With no exponent, which PDF lacks. */
export function decimals(numbers: readonly number[]): string {
  return numbers.map((number) => String(Number(number.toFixed(5)))).join(" ");
}
