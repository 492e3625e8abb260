import fc from "fast-check";
import { expect, test } from "vitest";
import { decode, resealed } from "../../src/runtime/wire/decode.js";
import { wireParts } from "../../src/runtime/wire/encode.js";
import { Sealed } from "../../src/runtime/wire/tokens.js";

/** As on a pipe: text goes through UTF-8, and bytes are copied. */
const copy = (value) =>
  decode(
    Array.from(wireParts(value), (part) =>
      typeof part === "string" ? Buffer.from(part).toString() : new Uint8Array(part),
    ),
  );

test("a value is copied as structuredClone would", () => {
  const anything = fc.anything({
    withBigInt: true,
    withDate: true,
    withMap: true,
    withSet: true,
    withTypedArray: true,
    withNullPrototype: true,
    stringUnit: "binary",
  });
  const property = fc.property(anything, (value) => void expect(copy(value)).toEqual(structuredClone(value)));
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("shared and circular references, and any depth, survive", () => {
  const shared = { list: [] as unknown[] };
  shared.list.push(shared);
  const [first, second] = copy([shared, shared]) as any[];
  expect(first).toBe(second);
  expect(first.list[0]).toBe(first);

  let depth = 0;
  const deep = [...Array(100_000)].reduce((inner) => [inner], null);
  for (let level: any = copy(deep); level; level = level[0]) depth++;
  expect(depth).toBe(100_000);
});

test("large values go in small parts", () => {
  const value = {
    rows: Array.from({ length: 20_000 }, (_, id) => ({ id, name: `row ${id}` })),
    dictionary: Object.fromEntries(Array.from({ length: 20_000 }, (_, id) => [`key ${id}`, [id]])),
    text: `a${"😀".repeat(300_000)}`,
  };
  expect(Math.max(...Array.from(wireParts(value), (part) => part.length))).toBeLessThan(300_000);
  expect(JSON.stringify(copy(value))).toBe(JSON.stringify(value));
});

test("a sealed value is built only if the host seals it again", () => {
  const value = { rows: [{ when: new Date(0) }], bytes: new Uint8Array([1]), text: "é".repeat(200_000) };
  const [, parts, after] = copy(["before", new Sealed(wireParts(value)), "after"]) as any[];
  expect([parts, after]).toEqual([[...wireParts(value)], "after"]);
  expect(decode(wireParts([resealed(parts), parts]), { unseals: true })).toEqual([value, parts]);
  for (const forged of [1, "", []]) expect(() => resealed([forged])).toThrow("malformed");
});

const prototypes = () =>
  [Object, Array].map(({ prototype }) => [Reflect.ownKeys(prototype), Object.getPrototypeOf(prototype) === null]);

test("forged parts give a value or an error, and alter no prototype", () => {
  const kind = fc.constantFrom(
    "object",
    "array",
    "entries",
    "map",
    "text",
    "binary",
    "sealed",
    "again",
    "error",
    "regexp",
  );
  const detail = fc.oneof(fc.integer({ min: -1, max: 3 }), fc.constantFrom("__proto__", "constructor", ["__proto__"]));
  const before = prototypes();
  let decoded = 0;
  for (const tokens of fc.sample(fc.array(fc.oneof(fc.tuple(kind, detail), detail)), { seed: 1, numRuns: 3000 })) {
    try {
      decode([JSON.stringify(tokens)]);
      decoded++;
    } catch (error) {
      expect(error).toBeInstanceOf(Error);
    }
  }
  expect(decoded).toBeGreaterThan(0);
  expect(prototypes()).toEqual(before);
});
