/** The parts of JSON Schema that have a TypeScript form. */
export interface JsonSchema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  const?: unknown;
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
}

const PRIMITIVES: Record<string, string> = {
  string: "string",
  number: "number",
  integer: "number",
  boolean: "boolean",
  null: "null",
};

export function docComment(text: string | undefined): string {
  return text ? `/** ${text.replaceAll("*/", "* /").replace(/\s+/g, " ")} */ ` : "";
}

/** A schema as a TypeScript type, for a model to read. */
export function typeOf(schema: JsonSchema | undefined): string {
  if (!schema) return "unknown";
  const values = schema.enum ?? ("const" in schema ? [schema.const] : undefined);
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  const { type } = schema;
  const choices =
    schema.anyOf ?? schema.oneOf ?? (Array.isArray(type) && type.map((one) => ({ ...schema, type: one })));
  if (choices) return choices.map(typeOf).join(" | ");
  if (type === "array") return `Array<${typeOf(schema.items)}>`;
  if (!schema.properties)
    return type === "object" ? "Record<string, unknown>" : (PRIMITIVES[String(type)] ?? "unknown");
  const fields = Object.entries(schema.properties).map(([name, field]) => {
    const key = /^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name);
    return `${docComment(field.description)}${key}${schema.required?.includes(name) ? "" : "?"}: ${typeOf(field)}`;
  });
  return `{ ${fields.join("; ")} }`;
}
