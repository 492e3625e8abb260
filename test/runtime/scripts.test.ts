import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { probe, sandbox } from "./support.js";

describe("adapter calls", () => {
  test("copy values both ways", async () => {
    const received: unknown[] = [];
    const echo = (value) => received.push(value) && value;
    const { result } = await sandbox({ stdlib: [probe({ echo })] });
    const source = `({
      date: new Date(5), map: new Map([[1, new Set([2n])]]), missing: undefined, odd: [NaN, -0, -Infinity],
      nested: [{ bytes: new Uint8Array([1, 2, 3]).subarray(1) }, new Float64Array([0.5])], half: "\\ud800",
    })`;
    const same = await result(`
      const { deepEqual } = await import("env:assert");
      deepEqual(await probe.echo(${source}), ${source});
      return true;`);
    expect(same).toBe(true);
    expect(received).toStrictEqual([new Function(`return ${source}`)()]);
  });

  test("turn { $json } into its value", async () => {
    const { result } = await sandbox({ stdlib: [probe({ rows: () => ({ $json: Buffer.from('[{"é":1}]') }) })] });
    expect(await result("return (await probe.rows())[0].é;")).toBe(1);
  });

  test("fail with the error's name, code and the line of the call", async () => {
    const fail = () => Promise.reject(Object.assign(new RangeError("too far"), { code: "E_FAR" }));
    const { run, result } = await sandbox({ stdlib: [probe({ group: { fail } })] });
    const caught = await result(
      "return probe.group.fail().catch((e) => [e instanceof RangeError, e.code, e.message]);",
    );
    expect(caught).toEqual([true, "E_FAR", "env:probe.group.fail: too far"]);
    const { error } = await run("\nawait probe.group.fail();");
    expect(error).toMatch(/^RangeError: env:probe.group.fail: too far\n {4}at main \(\/scripts\/s2.js:3:\d+\)$/);
  });

  test("name what can't be copied, and where it is", async () => {
    const late = () => [...Array(50_000).keys(), () => {}];
    const { run, result } = await sandbox({ stdlib: [probe({ take() {}, late })] });
    expect((await run("await probe.take(1, { on: [() => {}] });")).error).toMatch(
      /argument 2 at .on\[0\] is a function/,
    );
    expect((await run("await probe.take(new (class Sheet {})());")).error).toMatch(/1 is an instance of Sheet/);
    expect(await result("return probe.late().catch((e) => e.message);")).toMatch(/a function can't be copied/);
  });

  test("all get their own answer when a thousand are out at once", async () => {
    const double = (n) => new Promise((resolve) => setTimeout(resolve, n % 3, 2 * n));
    const { result } = await sandbox({ stdlib: [probe({ double })] });
    const doubled = await result("return Promise.all(Array.from({ length: 1000 }, (_, n) => probe.double(n)));");
    expect(doubled).toEqual(Array.from({ length: 1000 }, (_, n) => 2 * n));
  });
});

describe("a missing await is named", () => {
  test.for([
    "`${P}`",
    "P + 1",
    "P.length",
    "P.split(',')",
    "P.rows[0]",
    "[...P]",
    "JSON.stringify({ a: P })",
    "JSON.parse(P)",
    "await probe.text({ rows: P })",
    "await fs.writeFile('/out/a', P)",
  ])("in %s", async (use) => {
    const { run } = await sandbox({ stdlib: [probe({ text: () => "a,b" })] });
    expect((await run(`return ${use.replace(/\bP\b/, "probe.text()")};`)).error).toMatch(/await/);
    expect((await run(`return ${use.replace(/\bP\b/, "(async () => 'a')()")};`)).error).toMatch(/await/);
  });

  test("with the call that needs it, but not to a library that probes a promise", async () => {
    const libraries = [{ name: "prober", source: () => "exports.isList = (value) => value.length !== undefined;" }];
    const { run, result } = await sandbox({ stdlib: [probe({ text: () => "" }, { libraries })] });
    expect((await run("probe.text().length;")).error).toContain("Write `await` before probe.text(…)");
    expect(await result(`return (await import("prober")).isList(probe.text());`)).toBe(false);
  });
});

describe("the end of a run", () => {
  test("waits for un-awaited writes, in order, and for zero-delay timers, but no other timer", async () => {
    const { env, result } = await sandbox();
    await result(`
      fs.writeFile("/out/a", "1");
      fs.appendFile("/out/a", "2").then(() => setTimeout(() => fs.appendFile("/out/a", "3")));
      setTimeout(() => fs.appendFile("/out/a", "late"), 1e6);
      setInterval(() => {}, 0);`);
    expect(await env.fs.readFile("/out/a")).toBe("123");
  });

  test("fails on a rejection that nothing handles, but not on one handled late", async () => {
    const { run, result } = await sandbox();
    expect((await run(`fs.readFile("/none"); return 1;`)).error).toMatch(/^unhandled rejection.*\/none/);
    expect((await run(`Promise.reject(new Error("stray")); return 1;`)).error).toMatch(/^unhandled rejection.*stray/);
    const late = `const read = fs.readFile("/none"); await fs.exists("/"); return read.catch(() => "caught");`;
    expect(await result(late)).toBe("caught");
  });

  test.for([
    ["await new Promise(() => {});", /can never settle/],
    ["await new Promise(() => setTimeout(() => { throw new Error('in a timer'); }));", /^in a timer\n.*s1.js:2:/],
    ["throw { code: 7 };", /threw { code: 7 }/],
    ["throw new Error('outer', { cause: new Error('inner') });", /^outer\n.*\ncaused by: inner/],
    ["const a = {}; a.a = a; return a;", /result can't be turned into JSON: Converting circular/],
    ["(function again() { again(); })();", /^RangeError: Maximum call stack/],
  ])("reports %s", async ([body, error]) => {
    const { run } = await sandbox();
    expect((await run(body as string)).error).toMatch(error);
  });

  test("keeps what JSON would lose of the result", async () => {
    const { result } = await sandbox();
    const kept = await result(`return [new Map([["a", 1]]), new Set([1]), 2n, 2n ** 64n, new Uint8Array([7]), /x/g];`);
    expect(kept).toEqual([{ a: 1 }, [1], 2, "18446744073709551616", [7], "/x/g"]);
  });

  test("says so if there is no function to call", async () => {
    const { env } = await sandbox();
    await env.fs.writeFile("/tmp/value.js", "export default 5;");
    expect((await env.runScript("/tmp/value.js")).error).toMatch(/default export of type number/);
  });
});

test("timers, microtasks and console output are as in Node", async () => {
  const body = `
    const later = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    clearTimeout(setTimeout(() => console.log("cleared"), 1));
    clearImmediate(setImmediate(() => console.log("cleared")));
    setTimeout((a, b) => { console.log(a, b); queueMicrotask(() => console.log("between")); }, 5, "first", 1);
    setTimeout(() => console.log("second"), 5);
    queueMicrotask(() => console.log("microtask"));
    await later(6);
    await new Promise((resolve) => {
      let ticks = 0;
      const timer = setInterval(() => { console.count(); if (++ticks === 2) resolve(clearInterval(+timer)); }, 1);
    });
    console.log("%s has %d%%", "it", 5, -0, 1n, null, [1, "a"], { a: { b: { c: { d: 1 } } } }, new Map([[1, 2]]));
    console.group("group");
    console.info("two\\nlines", Buffer.from("hi"), new Date(0));
    console.groupEnd();
    console.dir({ a: { b: { c: { d: 1 } } } }, { depth: null });
    console.table([{ region: "North", total: 5 }, { region: "South", extra: [1] }]);
    console.table(new Map([["k", 1]]));
    console.table([1, 2]);`;
  const { run } = await sandbox();
  const expected = execFileSync(process.execPath, ["--input-type=module", "-e", body], { encoding: "utf8", env: {} });
  expect(await run(`${body} console.warn("careful"); console.assert(false, "no");`)).toMatchObject({
    stdout: expected,
    stderr: "careful\nAssertion failed: no\n",
  });
});

test("a torrent of output arrives whole and in order", async () => {
  const { run } = await sandbox();
  const { stdout } = await run("for (let n = 0; n < 20000; n++) console.log(n);");
  expect(stdout).toBe(`${[...Array(20000).keys()].join("\n")}\n`);
});
