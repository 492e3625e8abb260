import type { DocTag } from "./doc-comment.js";
import { isIdentifier } from "./wording.js";

const TOKEN = /"[^"\\\n]*"|'[^'\\\n]*'|-?\d+(?:\.\d+)?|[\w$]+|\.<|\S/g;
const LITERAL = /^(?:"[^"]*"|'[^']*'|-?(?:0|[1-9]\d*)(?:\.\d+)?)$/;
const PRIMITIVES = /^(?:string|number|boolean|bigint|symbol|null|undefined|void|any|unknown|never|true|false)$/;
const CLASSES = ["Date", "RegExp", "Error", "Function", "ArrayBuffer", "Uint8Array"];
/** With their numbers of type arguments. */
const GENERICS = new Map(Object.entries({ Array: 1, ReadonlyArray: 1, Promise: 1, Set: 1, Partial: 1, Map: 2 }));

/** Reads the part of JSDoc's type syntax that is sure to be valid TypeScript, and throws at anything else. */
class TypeReader {
  private readonly tokens: string[];
  private readonly defined: ReadonlySet<string>;

  constructor(text: string, defined: ReadonlySet<string>) {
    this.tokens = (text.match(TOKEN) ?? []).reverse();
    this.defined = defined;
  }

  whole(): string {
    const type = this.union();
    this.expect(undefined);
    return type;
  }

  private eat(...options: (string | undefined)[]): boolean {
    const found = options.includes(this.tokens.at(-1));
    if (found) this.tokens.pop();
    return found;
  }

  private expect(token: string | undefined): void {
    if (!this.eat(token)) throw new SyntaxError(`expected ${token}`);
  }

  private list(closer: string, item: () => string): string[] {
    const items: string[] = [];
    while (!this.eat(closer)) {
      items.push(item());
      this.eat(",", ";");
    }
    return items;
  }

  private union(): string {
    const parts: string[] = [];
    do {
      const nullable = this.eat("?");
      this.eat("!");
      let type = this.single();
      for (; this.eat("["); type += "[]") this.expect("]");
      parts.push(nullable ? `${type} | null` : type);
    } while (this.eat("|"));
    return parts.join(" | ");
  }

  private field(seen: Set<string>): string {
    const name = this.tokens.pop() ?? "";
    const key = name.replace(/^["']|["']$/g, "");
    if (seen.has(key) || !(isIdentifier(name) || LITERAL.test(name))) throw new SyntaxError("expected a field");
    seen.add(key);
    return `${name}${this.eat("?") ? "?" : ""}: ${this.eat(":") ? this.union() : "unknown"}`;
  }

  private single(): string {
    const token = this.tokens.pop() ?? "";
    if (token === "*") return "any";
    if (LITERAL.test(token)) return token;
    if (token === "[") return `[${this.list("]", () => this.union()).join(", ")}]`;
    if (token === "(") {
      const inner = this.union();
      this.expect(")");
      return `(${inner})`;
    }
    if (token === "{") {
      const seen = new Set<string>();
      return `{ ${this.list("}", () => this.field(seen)).join("; ")} }`;
    }
    if (!isIdentifier(token)) throw new SyntaxError("expected a type");
    return this.named(token, this.eat("<", ".<") ? this.list(">", () => this.union()) : []);
  }

  private named(name: string, args: string[]): string {
    if (this.defined.has(name) || CLASSES.includes(name)) return name;
    if (PRIMITIVES.test(name.toLowerCase())) return name.toLowerCase();
    if (/^(?:object|record)$/i.test(name))
      return `Record<${args[0] === "number" ? "number" : "string"}, ${args[1] ?? "unknown"}>`;
    const generic = name === "array" ? "Array" : name;
    const count = GENERICS.get(generic);
    return count
      ? `${generic}<${Array.from({ length: count }, (_, at) => args[at] ?? "unknown").join(", ")}>`
      : "unknown";
  }
}

/** A JSDoc type as TypeScript, or `undefined` if it can't be read. `defined` holds the file's own typedefs. */
export function docType(text: string | undefined, defined: ReadonlySet<string>): string | undefined {
  try {
    return new TypeReader(text ?? "", defined).whole();
  } catch {
    return undefined;
  }
}

export interface DocField {
  name: string;
  type: string;
  optional: boolean;
  text?: string;
}

export function objectType(fields: DocField[]): string {
  const lines = [...new Map(fields.map((field) => [field.name, field])).values()].flatMap(
    ({ name, type, optional, text }) => [
      ...(text ? [`/** ${text.replaceAll("*/", "* /")} */`] : []),
      ...`${isIdentifier(name) ? name : JSON.stringify(name)}${optional ? "?" : ""}: ${type};`.split("\n"),
    ],
  );
  return lines.length > 0 ? `{\n  ${lines.join("\n  ")}\n}` : "Record<string, unknown>";
}

/** The fields that tags named `prefix` + name describe, with those of `prefix` + `name.inner` inside them. */
export function docFields(tags: DocTag[], prefix: string, defined: ReadonlySet<string>): DocField[] {
  const own = tags.filter(({ name }) => name.startsWith(prefix) && /^[\w$]+$/.test(name.slice(prefix.length)));
  return [...new Map(own.map((tag) => [tag.name, tag])).values()].map(({ name, type, optional, text }) => {
    const inner = docFields(tags, `${name}.`, defined);
    const items = docFields(tags, `${name}[].`, defined);
    const nested = inner.length > 0 ? objectType(inner) : items.length > 0 ? `${objectType(items)}[]` : undefined;
    return { name: name.slice(prefix.length), type: nested ?? docType(type, defined) ?? "unknown", optional, text };
  });
}
