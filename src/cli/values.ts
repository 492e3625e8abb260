// Parsers for what is typed on the command line.
import { InvalidArgumentError } from "commander";
import { decodeText } from "foundry-workbench";
import { messageOf } from "../support/errors.js";

const UNIT_MS: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export function parseCount(text: string): number {
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number from 1, in digits alone.");
}

/** In milliseconds. */
export function duration(text: string): number {
  if (text === "0") return 0;
  const [, count, unit = ""] = /^(\d{1,7})([a-z])$/i.exec(text) ?? [];
  const unitMs = UNIT_MS[unit.toLowerCase()];
  if (unitMs) return Number(count) * unitMs;
  throw new InvalidArgumentError("It must be 0, or a whole number with s, m, h or d, such as 7d.");
}

/** For an option that may be given several times, or as a list with commas. */
export function several(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").map((item) => item.trim())];
}

export function parseJson(source: string | Uint8Array, what: string): unknown {
  try {
    return JSON.parse(typeof source === "string" ? source : decodeText(source, { path: what }));
  } catch (cause) {
    throw new SyntaxError(`${what} is not JSON: ${messageOf(cause)}`, { cause });
  }
}
