import type { Files } from "./harness.js";

/** Module graphs to run in Node and here. Each starts at `main`, and reports through the global `log`. */
export const GRAPHS: Record<string, Files> = {
  "live bindings": {
    "main.js": `import { n, bump } from "./a.js"\nimport * as a from "./a.js"\nlog(n)\nbump()\nlog(n, a.n, { n })\nif (n) bump(); else bump()\nlog(n)`,
    "a.js": "export let n = 0; export function bump() { n++; }",
  },
  "imports are hoisted and run once, in order": {
    "main.js": `log("main", b); import "./a.js"; import { b } from "./b.js"; export * from "./c.js";`,
    "a.js": `import "./c.js"; log("a");`,
    "b.js": `import "./c.js"; log("b"); export const b = 2;`,
    "c.js": `log("c");`,
  },
  "functions are hoisted across a cycle, and the rest is not": {
    "main.js": `import "./a.js";\nexport function f() { return 1; }\nexport var v = 1;\nexport let l = 1;\nexport class C {}\nexport default function () { return 2; }`,
    "a.js": `import d, { f, v, l, C } from "./main.js";\nlog(f(), v, d(), d.name);\ntry { l } catch (e) { log(e.name, e.message) }\nnew C();`,
  },
  "a hoisted function uses its own imports before its module runs": {
    "main.js": `import "./a.js"; import * as b from "./b.js"; export function f() { return b.g(); } await 0;`,
    "a.js": `import { f } from "./main.js"; log(f());`,
    "b.js": "export function g() { return 7; }",
  },
  "imports can't be assigned": {
    "main.js": `import { n } from "./a.js"; import * as a from "./a.js";
      for (const f of [() => { n = 1 }, () => n++, () => ({ n } = {}), () => ({ n = 1 } = {}), () => [n] = [1], () => { for (n of [1]); }, () => { a.n = 1 }, () => { a.z = 1 }, () => delete a.n, () => { a = 1 }])
        try { f(); log("assigned") } catch (e) { log(e.name) }`,
    "a.js": "export let n = 0;",
  },
  shadowing: {
    "main.js": `import { x } from "./a.js";
      log(((x) => x)(1), (function x() { return typeof x })(), (class x { static v = typeof x }).v, ({ x: 2 }).x, { [x]: x });
      { let x = 3; log(x) } { log(typeof x); function x() {} }
      try { throw 4 } catch (x) { log(x) } for (const x of [5]) log(x);
      (function () { log(x); { var x = 6 } })(); (function (a = x) { var x = 7; log(a, x) })();
      switch (x) { case "outer": let x = 8; log(x) } x: for (;;) break x;
      class K { x = x; static { var x = 9; log(x) } [x]() {} } log(new K(), x);
      const { x: y = x, [x]: z = x } = {}; log(y, z, (({ x = 1 }, ...r) => x)({}), \`\${x}\`);`,
    "a.js": `export const x = "outer";`,
  },
  "this, strict mode and arguments": {
    "main.js": `import { self, K, ns } from "./a.js"\nlog(this, self(), self\`x\`, self?.(), (self)(), typeof arguments)\nself\`y\`\nlog(new K().v, new K, new ns.K(2))\nundeclared = 1`,
    "a.js":
      "export function self() { return typeof this } export class K { constructor(v = 1) { this.v = v } } export const ns = { K }",
  },
  "names of default exports": {
    "main.js": `import a from "./a.js"; import b from "./b.js"; import c from "./c.js"; import d from "./d.js"; import e from "./e.js"; import f from "./f.js"; import g from "./g.js"; import h from "./h.js"; import i from "./i.js"
      log([a, b, c, d, e, f, i].map((v) => v.name), g, h)`,
    "a.js": "export default async function*(){}",
    "b.js": "export default class {}\n[1].map(log)",
    "c.js": "export /* ( */ default // x\n(() => {});",
    "d.js": "export default function named() {}\n(log)(named.name)",
    "e.js": "export default (function inner() {})",
    "f.js": "export default class { static name = 'own' }",
    "g.js": "let v = 1; export default v; v = 2",
    "h.js": "let v = 1; export { v as default }; v = 2",
    "i.js": `import { id } from "./j.js"; export default id(id)`,
    "j.js": "export const id = (v) => v",
  },
  "namespace objects and export *": {
    "main.js": `import * as all from "./all.js"; import * as again from "./all.js"; import { "a b" as spaced, inner } from "./all.js";
      log(Object.keys(all), all === again, Object.getPrototypeOf(all), Object.isExtensible(all), Object.prototype.toString.call(all), all.shared, all.own, spaced, inner.default, inner === await import("./a.js"), { ...inner })`,
    "all.js": `export * from "./a.js"; export * from "./b.js"; export * from "./all.js"; export * as inner from "./a.js"; export const own = "all"; export { z as "a b" } from "./a.js";`,
    "a.js": `export const z = 1, clash = 1, own = "a"; export { shared } from "./c.js"; export default 5;`,
    "b.js": `import { shared } from "./c.js"; export const clash = 2, [p, { q, ...r }] = [1, {}]; export { shared };`,
    "c.js": "export const shared = 3;",
  },
  "a missing export fails before anything runs": {
    "main.js": `import "./a.js"; import { nope } from "./a.js";`,
    "a.js": `log("ran");`,
  },
  "an ambiguous export fails": {
    "main.js": `import { v } from "./all.js";`,
    "all.js": `export * from "./a.js"; export * from "./b.js";`,
    "a.js": "export const v = 1;",
    "b.js": "export const v = 1;",
  },
  "a circular re-export fails": { "main.js": `export { v } from "./a.js";`, "a.js": `export { v } from "./main.js";` },
  "a sibling doesn't wait for top-level await": {
    "main.js": `import "./a.js"; import "./b.js"; import "./c.js"; log("main")`,
    "a.js": `log("a1"); await 0; log("a2"); for await (const v of [1]) log("a3")`,
    "b.js": `log("b"); Promise.resolve().then(() => log("tick1")).then(() => log("tick2"))`,
    "c.js": `import "./a.js"; log("c")`,
  },
  "a failure is remembered": {
    "main.js": `const errors = []; for (const i of [1, 2]) await import("./a.js").catch((e) => errors.push(e)); log(errors[0] === errors[1]);\nawait import("./b.js")`,
    "a.js": `log("a"); await 0;\n\nthrow new RangeError("late")`,
    "b.js": `import "./a.js"; log("never")`,
  },
  "dynamic import": {
    "main.js": `const p = import("./a.js"); log("first"); const name = "./a.js"; log((await p).v, await p === await import /* x */ (\nname));
      log(await import("./missing.js").catch(() => "rejected"), (await import({ toString: () => name })).v, "import(", (await (await p).next()).w)`,
    "a.js": "log('a'); export const v = 1, next = () => import(`./dir/b.js`)",
    "dir/b.js": `export { v as w } from "../a.js"`,
  },
  "import.meta": {
    "main.js": `log(import.meta.url.startsWith("file:///"), import\n.meta.filename.endsWith("/main.js"), import.meta === import.meta, import.meta.filename === import.meta.dirname + "/main.js");\nnull.x`,
  },
  "variables named like a bundler's": {
    "main.js": `import { exports, require as r, __proto__ } from "./a.js"; const require = 1, module = 2, $module = 3, \\u0024imports = 4, $default = 5; export default 6; log(exports, r, require, module, $module, \\u0024imports, $default, __proto__)`,
    "a.js": "export const exports = 7, require = 8, __proto__ = 9",
  },
  "lines survive a hashbang, long statements and CRLF": {
    "main.js": `#!/usr/bin/env node\r\nimport {\r\n  f\r\n} from\r\n"./a.js"\r\nexport {\r\n f }\r\nf() // no line break after this`,
    "a.js": `export\ndefault\n{\n}\nexport function f() {\n  throw new Error("here")\n}`,
  },
  "a removed statement still separates its neighbours": {
    "main.js": `let a = 1\nimport "./a.js"\n[2].map(log)\nlet b = 1\nexport { a }\n(log)(b)`,
    "a.js": "",
  },
  JSON: { "main.js": `import data from "./d.json" with { type: "json" }; log(data)`, "d.json": `{"a":[1]}` },
  "TypeScript types": {
    "main.ts": `import type { T } from "./gone.js";\nimport { type U, f, Shape } from "./a.js";\ninterface I {\n  a: T;\n}\nconst v = f<number>(1 as number)! satisfies number, s: Shape = {};\ndeclare const ambient: U;\ndeclare namespace N { namespace M { const a: 1 } }\nlog(v, s);\nconst g = <A,>(a?: A): A => {\n  throw new TypeError("typed");\n};\ng();`,
    "a.ts":
      "export type U = 1; export interface Shape {}\nexport function f(a: string): string;\nexport function f<A>(a: A): A;\nexport function f(a: any) { return a }",
  },
  "TypeScript enums and classes": {
    "main.ts": `import { E, S, base } from "./a.js";\nenum L { A = base, B = 1, C = A | 4 }\nabstract class P { abstract m(): void; declare d: 1; constructor(public a: number, private readonly b = 2) {} }\nclass Q extends P { c: number = 3; m() {} constructor(protected z: string) {\n super(1) } }\nlog(E, S.X, L, Object.entries(new Q("z")).sort());\nthrow new Error("end")`,
    "a.ts": `export const base: number = 8;\nexport enum E {\n  A,\n  B = 5,\n  C\n}\nexport const enum S { X = "x" }`,
  },
};

/** A graph with cycles, top-level await and failures at random. */
export function randomGraph(random: () => number): Files {
  const names = ["main", "a", "b", "c", "d", "e"];
  const module = (name: string) => [
    ...names
      .filter(() => random() < 0.3)
      .sort(() => random() - 0.5)
      .map((other) => `import "./${other}.js";`),
    `log("${name}");`,
    ...(random() < 0.4 ? [`${"await 0;".repeat(1 + Math.floor(random() * 3))} log("${name} resumed");`] : []),
    ...(random() < 0.06 ? [`throw new Error("${name}");`] : []),
  ];
  return Object.fromEntries(names.map((name) => [`${name}.js`, module(name).join("\n")]));
}
