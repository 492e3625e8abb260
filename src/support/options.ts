// Checks of what a host or a model passes in. A misspelt option must not leave a rule silently unapplied.
import { clip } from "./wording.js";

/** Node fires a longer timer at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;
const SHOWN_CHARACTERS = 80;

/** A value as it appears in a message. */
export function shown(value: unknown): string {
  if (value instanceof Uint8Array) return `${value.length} bytes`;
  let text: string;
  try {
    text = typeof value === "number" ? String(value) : (JSON.stringify(value) ?? typeof value);
  } catch {
    text = String(value);
  }
  return clip(text, SHOWN_CHARACTERS);
}

export function assertKeys(what: string, given: unknown, known: readonly string[]): void {
  if (typeof given !== "object" || given === null || Array.isArray(given)) {
    throw new TypeError(`${what} takes { ${known.join(", ")} }, got ${shown(given)}`);
  }
  const stray = Object.entries(given).find(([key, value]) => value !== undefined && !known.includes(key))?.[0];
  if (stray !== undefined) throw new TypeError(`${what} has no option "${stray}". It takes ${known.join(", ")}.`);
}

export function assertOneOf(what: string, given: unknown, choices: readonly string[]): void {
  if (!choices.includes(given as string)) {
    throw new TypeError(`${what} must be one of ${choices.map(shown).join(", ")}, got ${shown(given)}`);
  }
}

/** A whole number from `least` up. Infinity stands for no limit. */
export function assertCount(what: string, given: unknown, least = 0): void {
  if (typeof given !== "number" || Math.floor(given) !== given || given < least) {
    throw new RangeError(`${what} must be a whole number from ${least} up, got ${shown(given)}`);
  }
}

export function assertString(what: string, given: unknown): void {
  if (typeof given !== "string") throw new TypeError(`${what} must be a string, got ${shown(given)}`);
}

export function listOf(what: string, given: unknown): string[] {
  if (Array.isArray(given) && given.every((item) => typeof item === "string")) return given;
  throw new TypeError(`${what} must be an array of strings, got ${shown(given)}`);
}

export interface KnownOptions<Limits> {
  /** The numbers, with their defaults. Each is at least 1 and is rounded down, and Infinity stands for no limit. */
  limits: Limits;
  mayBeZero?: ReadonlyArray<keyof Limits>;
  /** The limits that are any finite number above 0, and aren't rounded. */
  fractional?: ReadonlyArray<keyof Limits>;
  /** The options that need no check but their `typeof`. */
  types?: Readonly<Record<string, "string" | "boolean" | "function">>;
  /** The options that the caller checks. */
  others?: readonly string[];
}

/** Checks a host's options, refusing any that is unknown, and gives the limits among them with their defaults. */
export function settleLimits<Limits extends Record<keyof Limits, number>>(
  what: string,
  options: object,
  known: KnownOptions<Limits>,
): Limits {
  const { limits, types = {}, others = [] } = known;
  assertKeys(what, options, [...others, ...Object.keys(types), ...Object.keys(limits)]);
  const given = options as Record<string, unknown>;
  for (const [name, type] of Object.entries(types)) {
    if (given[name] === undefined || typeof given[name] === type) continue;
    throw new TypeError(`${what}: ${name} must be a ${type}, got ${shown(given[name])}`);
  }
  const names = Object.keys(limits) as Array<keyof Limits & string>;
  return Object.fromEntries(
    names.map((name) => [name, limitOf(what, name, given[name] ?? limits[name], known)]),
  ) as Limits;
}

function limitOf<Limits>(
  what: string,
  name: keyof Limits & string,
  value: unknown,
  known: KnownOptions<Limits>,
): number {
  const number = typeof value === "number" ? value : Number.NaN;
  const refuse = (range: string): never => {
    throw new TypeError(`${what}: ${name} must be a number ${range}, got ${shown(value)}`);
  };
  if (known.fractional?.includes(name)) return number > 0 && number < Infinity ? number : refuse("above 0");
  const least = known.mayBeZero?.includes(name) ? 0 : 1;
  const most = name.endsWith("Ms") ? MAX_TIMER_MS : Number.MAX_SAFE_INTEGER;
  return number >= least ? Math.min(Math.floor(number), most) : refuse(`of at least ${least}`);
}
