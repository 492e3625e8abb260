import { expect, test } from "vitest";
import { hintFor } from "../../../src/modules/builtins/hints.js";
import { sandbox } from "./sandbox.js";

test("recent built-ins work on every Node", async () => {
  const { value } = await sandbox();
  const result = await value(`
    const { promise, resolve } = Promise.withResolvers();
    resolve(7);
    function* count() { for (let n = 1; ; n++) yield n; }
    return [
      Object.groupBy([1, 2, 3], (n) => (n % 2 ? "odd" : "even")),
      Map.groupBy(["ab", "c"], (word) => word.length).get(2),
      [...new Set([1, 2]).union(new Set([3])).difference(new Set([1]))],
      await Array.fromAsync([promise, Promise.try(() => 8)]),
      count().filter((n) => n % 2).map((n) => n * 10).take(2).toArray(),
      Iterator.from([1, 2]).reduce((a, b) => a + b),
      RegExp.escape("."),
      new TextDecoder("windows-1252").decode(Uint8Array.of(0x80)),
    ];`);
  expect(result).toEqual([{ odd: [1, 3], even: [2] }, ["ab"], [2, 3], [7, 8], [10, 30], 3, "\\.", "€"]);
});

test("a script's own value for a global survives the loading of its neighbours", async () => {
  const { value } = await sandbox();
  const body = `
    globalThis.atob = () => "mine";
    const iterator = [].values();
    iterator.map = "own";
    return [btoa("a"), atob(), iterator.map, [1].values().map((n) => n + 1).toArray()];`;
  expect(await value(body)).toEqual(["YQ==", "mine", "own", [2]]);
});

test.for([
  ['fetch("https://example.com")', "no network"],
  ['require("fs")', "import fs from"],
  ["process.env.HOME", "args"],
  ["__dirname", "/inbox/"],
  ["module.exports = 1", "export default"],
  ["window.name", "globalThis"],
  ['eval("1")', "JSON.parse"],
  ['new Function("1")', "JSON.parse"],
])("%s fails and says what to use", async ([code, hint]) => {
  const { run } = await sandbox();
  const refusal = await run(`${code};`).then(
    ({ error }) => error,
    ({ message }) => message,
  );
  expect(refusal).toContain(hint);
  expect(refusal).not.toContain("env:fetch");
});

test("fetch, process and require stay undefined once libraries have used theirs", async () => {
  const { value } = await sandbox();
  const body = `await import("node:stream"); return [typeof fetch, typeof process, typeof require];`;
  expect(await value(body)).toEqual(["undefined", "undefined", "undefined"]);
});

test("a hint names env:fetch only where it is mounted, and is given only for what scripts lack", () => {
  expect(hintFor("ReferenceError: fetch is not defined", new Map([["env:fetch", { exports: [] }]]))).toContain(
    'from "env:fetch"',
  );
  expect(hintFor("ReferenceError: prefetch is not defined", new Map())).toBeUndefined();
  expect(hintFor("ReferenceError: constructor is not defined", new Map())).toBeUndefined();
});
