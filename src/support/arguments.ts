import * as z from "zod/mini";
import { sumBy } from "./lists.js";
import { shown } from "./options.js";
import { didYouMean } from "./suggest.js";

export { didYouMean, shown };

type Issue = z.core.$ZodIssue;
type Path = readonly PropertyKey[];

const ARTICLES: Readonly<Record<string, string>> = {
  int: "a whole number",
  null: "null",
  record: "an object",
  tuple: "an array",
};

/** A path in the tree. */
export const pathArgument = z.string().check(z.minLength(1));

export const between = (least: number, most: number): z.ZodMiniNumber => z.number().check(z.gte(least), z.lte(most));
export const wholeBetween = (least: number, most: number): z.ZodMiniNumber => z.int().check(z.gte(least), z.lte(most));

/** An options object that may be left out. */
export function optionsOf<Shape extends z.core.$ZodShape>(
  shape: Shape,
): z.ZodMiniPrefault<z.ZodMiniObject<Shape, z.core.$strict>> {
  return z.prefault(z.strictObject(shape), {} as never);
}

/** An alternative that has the value's own keys is the one that was meant, however much is wrong inside them. */
const FOREIGN_KEY_COST = 1e6;

/** Of a union's alternatives, the one that the value came nearest to, or the issue itself if it fits none. */
function innermost(issue: Issue): Issue {
  if (issue.code !== "invalid_union") return issue;
  const missed = (each: Issue): boolean => each.path.length === 0 && /^invalid_(type|value)$/.test(each.code);
  const slips = (each: Issue): number => {
    if (each.code !== "unrecognized_keys") return 1;
    return each.keys.length * (each.path.length === 0 ? FOREIGN_KEY_COST : 1);
  };
  const cost = (issues: Issue[]): number => sumBy(issues, slips);
  const [best] = issue.errors.filter((issues) => !issues.some(missed)).sort((a, b) => cost(a) - cost(b));
  const inner = best && firstOf(best);
  return inner ? innermost({ ...inner, path: [...issue.path, ...inner.path] }) : issue;
}

/** A misspelt key also makes the real one missing, and explains it. */
function firstOf(issues: readonly Issue[]): Issue | undefined {
  return issues.find((issue) => issue.code === "unrecognized_keys") ?? issues[0];
}

function expectation(issue: Issue): string {
  switch (issue.code) {
    case "invalid_type":
      return ARTICLES[issue.expected] ?? `${/^[aeiou]/.test(issue.expected) ? "an" : "a"} ${issue.expected}`;
    case "invalid_value":
      return issue.values.map(shown).join(" or ");
    case "invalid_union": {
      const { options } = issue as { options?: unknown[] };
      const alternatives = issue.errors.flatMap(([first]) => (first ? [expectation(first)] : []));
      return [...new Set(options?.map(shown) ?? alternatives)].join(" or ") || "one of the documented values";
    }
    case "too_small":
      return `${issue.inclusive === false ? "more than" : "at least"} ${issue.minimum}${unitOf(issue.origin)}`;
    case "too_big":
      return `${issue.inclusive === false ? "less than" : "at most"} ${issue.maximum}${unitOf(issue.origin)}`;
    default:
      return issue.message === "Invalid input" ? "in the documented form" : issue.message;
  }
}

function unitOf(origin: string): string {
  return origin === "string" ? " character(s) long" : origin === "array" ? " item(s) long" : "";
}

function placeOf(path: Path): string {
  return path
    .map((key, index) => (typeof key === "number" ? `[${key}]` : `${index ? "." : ""}${String(key)}`))
    .join("");
}

/** Only the raw issue knows its schema, so the real keys are written into its message. */
function listKeys(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "unrecognized_keys") return undefined;
  return Object.keys((issue.inst as z.core.$ZodObject | undefined)?._zod.def.shape ?? {}).join(", ");
}

function explain(issue: Issue, values: unknown): string {
  const place = placeOf(issue.path);
  if (issue.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    return `${place} has no option ${shown(key)}.${didYouMean(key, issue.message.split(", "))} It takes: ${issue.message}.`;
  }
  const value = issue.path.reduce((parent, key) => (parent as Record<PropertyKey, unknown> | null)?.[key], values);
  const choices = issue.code === "invalid_value" ? issue.values.map(String) : [];
  const hint = typeof value === "string" ? didYouMean(value, choices) : "";
  return `${place} must be ${expectation(issue)}, got ${shown(value)}.${hint}`;
}

/**
 * A binding's arguments, checked and with their defaults, by name. Use `z.strictObject` for options, and word a
 * refinement's message to follow "must be". It loads zod, so call it in the engine or import it lazily.
 *
 * @example
 * const { path, options } = checkArguments('read("/inbox/q3.xlsx", { sheet: "Sales" })', args, {
 *   path: pathArgument,
 *   options: z.prefault(z.strictObject({ sheet: z.optional(z.string()) }), {}),
 * });
 */
export function checkArguments<Shape extends z.core.$ZodShape>(
  example: string,
  args: readonly unknown[],
  parameters: Shape,
): z.output<z.ZodMiniObject<Shape>> {
  const names = Object.keys(parameters);
  const values = Object.fromEntries(names.map((name, index) => [name, args[index]]));
  const result = z.safeParse(z.object(parameters), values, { error: listKeys });
  const surplus = args.slice(names.length).find((value) => value !== undefined);
  if (result.success && surplus === undefined) return result.data;
  const issue = result.error && firstOf(result.error.issues);
  const fault = issue
    ? explain(innermost(issue), values)
    : `it takes only (${names.join(", ")}), and also got ${shown(surplus)}.`;
  throw new TypeError(`${fault} Call it like ${example}`);
}
