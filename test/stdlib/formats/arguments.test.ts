import { expect, test } from "vitest";
import * as z from "zod/mini";
import { checkArguments, pathArgument } from "../../../src/support/arguments.js";

const block = z.union([z.strictObject({ text: z.string() }), z.strictObject({ heading: z.string(), level: z.int() })]);
const options = z.strictObject({
  fit: z._default(z.enum(["cover", "contain"]), "cover"),
  sheet: z.optional(z.union([z.string(), z.int().check(z.minimum(1))])),
  content: z.optional(z.array(block)),
});
const check = (...args) => checkArguments('make("/a")', args, { path: pathArgument, options: z.prefault(options, {}) });

test("gives the arguments by name, with defaults", () => {
  expect(check("/a")).toEqual({ path: "/a", options: { fit: "cover" } });
});

test.each([
  [[], 'path must be a string, got undefined. Call it like make("/a")'],
  [
    ["/a", { sheetName: "x" }],
    'options has no option "sheetName". Did you mean "sheet"? It takes: fit, sheet, content.',
  ],
  [["/a", { fit: "contains" }], 'options.fit must be "cover" or "contain", got "contains". Did you mean "contain"?'],
  [["/a", { hseet: 1 }], 'Did you mean "sheet"?'],
  [["/a", { sheet: true }], "options.sheet must be a string or a number, got true."],
  [["/a", { sheet: 0 }], "options.sheet must be at least 1, got 0."],
  [["/a", { content: [{ heading: "x", level: "1" }] }], 'options.content[0].level must be a number, got "1".'],
  [["/a", { content: [{ txt: "x" }] }], 'options.content[0] has no option "txt". Did you mean "text"?'],
  [["/a", {}, 3], "it takes only (path, options), and also got 3."],
])("explains %j", (args, message) => {
  expect(() => check(...args)).toThrow(message);
});
