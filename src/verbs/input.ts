import * as z from "zod/mini";
import { type JsonSchema, typeOf } from "../modules/schema-types.js";
import { clip } from "../support/wording.js";
import type { Verb } from "./verb.js";

/** By input, which every environment shares, where some verbs are made for each. */
const schemas = new WeakMap<Verb["input"], JsonSchema>();

/** A verb's input as JSON Schema, without what would only cost tokens. */
export function schemaOf(verb: Verb): JsonSchema {
  let schema = schemas.get(verb.input);
  if (!schema) {
    const needless = (key: string, value: unknown): boolean =>
      ["$schema", "propertyNames", "additionalProperties", "minLength"].includes(key) ||
      value === Number.MAX_SAFE_INTEGER;
    const text = JSON.stringify(z.toJSONSchema(verb.input, { io: "input" }), (key, value: unknown) =>
      needless(key, value) ? undefined : value,
    );
    schema = JSON.parse(text) as JsonSchema;
    schemas.set(verb.input, schema);
  }
  return schema;
}

/** Checks what the model sent. An error names each wrong field and shows the whole signature. */
export function parseInput(verb: Verb, given: unknown): Record<string, unknown> {
  const schema = schemaOf(verb);
  const result = verb.input.safeParse(tidied(typeof given === "string" ? parsed(given) : (given ?? {}), schema), {
    reportInput: true,
  });
  if (result.success) return result.data;
  const signature = typeOf(schema).replace(/\/\*\*.*?\*\/ /g, "");
  const sentences = [...result.error.issues.map(explain), `${verb.name} takes ${signature}.`, verb.usage];
  throw new Error(sentences.filter(Boolean).join(" "));
}

/** Models send null for a field that they mean to leave out, and numbers, booleans and objects as JSON text. */
function tidied(given: unknown, { properties = {} }: JsonSchema): unknown {
  if (typeof given !== "object" || given === null || Array.isArray(given)) return given;
  const fields = Object.entries(given).filter(([, value]) => value !== null && value !== undefined);
  return Object.fromEntries(
    fields.map(([key, value]) => [key, typeof value === "string" ? meant(value, properties[key]) : value]),
  );
}

function meant(text: string, field: JsonSchema | undefined): unknown {
  // Where text will do too, only an object can have been meant as JSON.
  if (field?.anyOf?.some(({ type }) => type === "string") && !text.startsWith("{")) return text;
  if (field?.type !== "string") return parsed(text);
  // As with "UTF-8" for "utf8".
  return field.enum?.find((choice) => choice === text.toLowerCase().replace("-", "")) ?? text;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function explain(issue: z.core.$ZodIssue): string {
  const field = issue.path.join(".") || "the input";
  const got = `got ${clip(JSON.stringify(issue.input) ?? "nothing", 60)}`;
  switch (issue.code) {
    case "unrecognized_keys":
      return `There is no field ${clip(issue.keys.join(" or "), 100)}.`;
    case "invalid_type": {
      const expected = { int: "whole number", record: "JSON object" }[issue.expected as string] ?? issue.expected;
      return issue.input === undefined ? `${field} is missing.` : `${field} must be of type ${expected}, ${got}.`;
    }
    case "invalid_value":
      return `${field} must be one of ${issue.values.join(", ")}, ${got}.`;
    case "too_small":
      return issue.origin === "string"
        ? `${field} must not be empty.`
        : `${field} must be at least ${issue.minimum}, ${got}.`;
    case "too_big":
      return `${field} must be at most ${issue.maximum}, ${got}.`;
    default:
      return `${field} ${issue.message}, ${got}.`;
  }
}
