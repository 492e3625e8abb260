/** A script, and what its declaration holds once its white space is collapsed. */
export const OUTLINES: Record<string, [text: string, ...expected: string[]]> = {
  "pattern.js": [
    `export default async function ({ input, top = 5, "a b": c = ["x"], page: { size = "A4" } = {}, ...rest } = {}) {}`,
    `function (args?: { input: unknown; top?: number; "a b"?: string[]; page?: { size?: string; }; }): Promise<unknown>;`,
  ],
  "jsdoc.js": [
    `/**\n * Totals.\n * @param {Object} args\n * @param {string} args.input - The file.\n * @param {Array.<?Number>} [args.years=[1, 2]]\n * @param {object[]} args.rows\n * @param {'a'|"b"} args.rows[].kind\n * @returns {Promise<{ total: number, by: Object<string, *> }>}\n */\nexport default async ({ input }) => {}`,
    `(args: { /** The file. */ input: string; years?: Array<number | null>; rows: { kind: 'a' | "b"; }[]; }): Promise<{ total: number; by: Record<string, any> }>;`,
  ],
  "inline.js": [
    "/** Runs. @param {{ input: string, top?: number }} args */\nfunction run(args) {}\nexport default run;",
    "(args: { input: string; top?: number }): unknown",
  ],
  "flat.js": [
    "/**\n@param {string} input\n@param {number=} top\n*/\nexport default ({ input, top }) => {}",
    "(args: { input: string; top?: number; })",
  ],
  "typedef.js": [
    "/**\n * @typedef {Object} Args\n * @property {Missing} a\n */\n/** @typedef {Loop} Loop */\n/** @param {Args} args\n@return {function(string): {} */\nexport default function (args) {}",
    "type Args = { a: unknown; };",
    "(args: Args): unknown",
  ],
  "library.js": [
    `/** Adds. */\nexport const sum = (a = 1, b, ...more) => a, N = 2; const k = 1; export { k as "a b", k as class }; export class C {} export * from "./flat.js"`,
    "export declare function sum(a: number, b: unknown, ...more: unknown[]): unknown;",
    "export declare const N: number;",
  ],
  "wrapped.js": ["/** Wrapped. */\nexport default wrap(() => {})", "/** Wrapped. */"],
  "typed.ts": [
    `import { type Args as Other, sum } from "./other.js"\nconst s = \`(\${sum}}\`\n/** Its input. */\nexport interface Args extends Base {\n  type: Kind;\n  other: Other\n}\ninterface Base { limits: typeof LIMITS; made: Made }\ntype Unused = 1\ntype Result<T> =\n  | { rows: T[] }\n  | null\nenum Kind { A = "a" }\nconst LIMITS = { a: 1 }\nclass Made {}\n/** Typed. */\nexport default async function run<T extends { a: (n: 1) => 2 }>(this: void, { type }: Args, more?: Map<string, T>, last = f<1, 2>(1, 2), ...rest: T[]): Promise<Result<T>> {}`,
    "/** Typed. */ export default function <T extends { a: (n: 1) => 2 }>(args: Args, more?: Map<string, T>, last?: unknown, ...rest: T[]): Promise<Result<T>>;",
    "/** Its input. */ interface Args",
    `declare enum Kind { A = "a" }`,
  ],
  "arrow.ts": [
    "/** Arrow. */\nconst run: unknown = async <T,>({ a = 1 }: { a?: number; b: T }): Promise<{ n: 1 }> => ({ n: 1 });\nexport default run\nexport const one = x => x",
    "/** Arrow. */ export default function <T,>(args: { a?: number; b: T }): Promise<{ n: 1 }>;",
    "function one(x: unknown): unknown",
  ],
  "untyped.ts": [
    "type A = 1\n/** Plain. */\nexport default function ({ a = 1 }) {}",
    "/** Plain. */",
    "(args: { a?: number; })",
  ],
  "template.ts": [
    "const s = (a: 1) => `${a}${a}`;\nexport const n: number = 1, f = (a: 2): 3 => 3; export function g(b: 4): void {}",
    "function f(a: 2): 3;",
    "function g(b: 4): void;",
  ],
  "guard.ts": [
    "export enum E { A }\nexport class K {}\nexport function is(value: E | K): value is E { return true }",
    "is(value: E | K): value is E;",
  ],
  "broken.ts": ["export default function (", "export {};"],
};
