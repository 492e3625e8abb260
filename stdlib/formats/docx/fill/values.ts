import { didYouMean, shown } from "../../../../src/support/arguments.js";
import { firstFew } from "../../../../src/support/wording.js";
import { numberText } from "../../text/number-text.js";

const LISTED_NAMES = 20;

/** The values in force at a place: those of the item being repeated, then those around it. */
export type ValueScope = ReadonlyArray<{ value: unknown; path: string }>;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** Merge fields can't have spaces, and controls are titled as their author likes. */
function loosely(name: string): string {
  return name.toLowerCase().replace(/[\s_-]+/g, "");
}

function keyFor(holder: unknown, name: string): string | undefined {
  const keys = typeof holder === "object" && holder !== null ? Object.keys(holder) : [];
  return keys.includes(name) ? name : keys.find((key) => loosely(key) === loosely(name));
}

/** Looks names up in a caller's data. A name is only ever a key, or keys joined by dots: nothing in it is run. */
export class Values {
  private readonly data: Record<string, unknown>;
  private readonly used = new Set<string>();
  /** Each name that had no value, with the first place that lacked it. */
  private readonly missing = new Map<string, ValueScope>();

  constructor(data: Record<string, unknown>) {
    this.data = data;
  }

  get top(): ValueScope {
    return [{ value: this.data, path: "" }];
  }

  get unused(): string[] {
    return Object.keys(this.data).filter((key) => !this.used.has(key));
  }

  find(name: string, scope: ValueScope): unknown {
    if (name === ".") return scope[0]?.value;
    for (const { value } of scope) {
      const steps = keyFor(value, name) ? [name] : name.split(".");
      const first = keyFor(value, steps[0] ?? "");
      if (first === undefined) continue;
      if (value === this.data) this.used.add(first);
      return steps.reduce((holder: unknown, step) => {
        const key = keyFor(holder, step);
        return key === undefined ? undefined : (holder as Record<string, unknown>)[key];
      }, value);
    }
    return undefined;
  }

  /** As `find`, but `requireAll` will name it if it has no value. */
  need(name: string, scope: ValueScope): unknown {
    const value = this.find(name, scope);
    if (value === undefined && !this.missing.has(name)) this.missing.set(name, scope);
    return value;
  }

  text(name: string, scope: ValueScope): string {
    const value = this.need(name, scope) ?? "";
    if (value instanceof Date) return value.toISOString().replace(/T00:00:00\.000Z$/, "");
    if (typeof value === "number" ? Number.isFinite(value) : typeof value !== "object")
      return typeof value === "number" ? numberText(value) : `${value}`;
    const cure = Array.isArray(value)
      ? `Join it, or repeat it with {{#${name}}}…{{/${name}}}.`
      : "Give a string or a number.";
    throw new TypeError(`the value of ${shown(name)} is ${shown(value)}, which can't be shown as text. ${cure}`);
  }

  requireAll(): void {
    if (this.missing.size === 0) return;
    const names = firstFew([...this.missing], LISTED_NAMES, ([name, scope]) => {
      const keys = scope.flatMap(({ value }) => (isRecord(value) ? Object.keys(value) : []));
      const hint = didYouMean(
        name,
        keys.filter((key) => !this.used.has(key)),
      )
        .replace(" Did you mean ", " (the data has ")
        .replace(/\?$/, ")");
      return `${shown(name)}${scope[0]?.path ? ` in ${scope[0].path}` : ""}${hint}`;
    });
    throw new Error(
      `the template needs a value for ${names}. Give null for one that is to be blank, or a section that is to be left out. Nothing was written.`,
    );
  }
}
