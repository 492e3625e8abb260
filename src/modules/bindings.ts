import { resealed } from "../runtime/wire/decode.js";
import type { BindingShape } from "../scripts/types.js";
import type { Json } from "../vfs/types.js";

/** Deep enough for `client.repos.issues.list`, and an end to an object that contains itself. */
const MAX_GROUP_DEPTH = 6;

/** A binding that hands the argument at this index to an offload process, without looking at it. */
interface Passing {
  passesOn?: number;
}

/** What a binding is called with. */
function argumentsFor({ passesOn }: Passing, sent: unknown[]): unknown[] {
  return sent.map((arg, at) => (at === passesOn && Array.isArray(arg) ? resealed(arg) : arg));
}

/** Bindings as a script will see them. */
export function shapesOf(bindings: object, depth = 0): Record<string, BindingShape> {
  const shapes = Object.entries(bindings).map(([name, value]): [string, BindingShape] => {
    if (typeof value === "function") return [name, { kind: "function", passesOn: (value as Passing).passesOn }];
    if (holdsFunctions(value, depth + 1)) return [name, { kind: "group", members: shapesOf(value, depth + 1) }];
    return [name, { kind: "value", value: JSON.parse(JSON.stringify(value) ?? "null") as Json }];
  });
  return Object.fromEntries(shapes);
}

function holdsFunctions(value: unknown, depth: number): value is object {
  if (typeof value !== "object" || value === null || Array.isArray(value) || depth > MAX_GROUP_DEPTH) return false;
  return Object.values(value).some((member) => typeof member === "function" || holdsFunctions(member, depth + 1));
}

/** The function at a path such as `["pdf", "create"]`. Only what the adapter itself listed can be reached. */
export function functionAt(bindings: object, member: readonly string[]): ((...args: unknown[]) => unknown) | undefined {
  let parent: unknown;
  let value: unknown = bindings;
  for (const name of member) {
    if (typeof value !== "object" || value === null || !Object.keys(value).includes(name)) return undefined;
    parent = value;
    value = (value as Record<string, unknown>)[name];
  }
  if (typeof value !== "function") return undefined;
  return (...args) => Reflect.apply(value, parent, argumentsFor(value as Passing, args));
}
