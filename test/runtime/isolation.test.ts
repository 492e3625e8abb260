import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempDir } from "../support/temp.js";
import { probe, sandbox } from "./support.js";

/** Whether a value's prototypes end at the script's own `Object.prototype`. */
const IS_OWN = "const isOwn = (value) => value instanceof Object;";

test("host files are not there, to read or to write", async () => {
  const file = join(tempDir(), "host.txt");
  writeFileSync(file, "the host's");
  const { result } = await sandbox();
  const seen = await result(`
    const node = await import("node:fs");
    const file = ${JSON.stringify(file)};
    const found = [node.existsSync(file), node.existsSync("/../.." + file), await fs.exists(file)];
    await fs.writeFile(file, "the script's");
    return found;`);
  expect(seen).toEqual([false, false, false]);
  expect(readFileSync(file, "utf8")).toBe("the host's");
});

test("there is no process, network, shared memory or way to compile code", async () => {
  const { result } = await sandbox();
  const { present, refusals, imported } = await result(`
    console.log({ loads: "the inspector" });
    const names = "process require fetch WebAssembly SharedArrayBuffer Atomics WeakRef FinalizationRegistry guest boot";
    const compilers = [eval, Function, main.constructor, fs.readFile.constructor, console.log.constructor];
    const refusals = compilers.map((compile) => { try { compile("1"); } catch (error) { return error.name; } });
    const imported = [];
    for (const name of ["node:child_process", "node:worker_threads", "node:os", "workbench:host"]) {
      await import(name).then(() => imported.push(name), () => {});
    }
    return { present: names.split(" ").filter((name) => name in globalThis), refusals, imported };`);
  expect({ present, imported }).toEqual({ present: [], imported: [] });
  expect(refusals).toEqual(Array(5).fill("EvalError"));
});

test("all that a script is handed was made in its own context", async () => {
  const give = () => ({ list: [], date: new Date(), map: new Map(), bytes: Buffer.from("x"), error: new Error("x") });
  const { result } = await sandbox({ stdlib: [probe({ give, fail: () => Promise.reject(new Error("no")) })] });
  const foreign = await result(`${IS_OWN}
    const given = await probe.give();
    const caught = (promise) => promise.catch((error) => error);
    const things = {
      ...given, args, given, buffer: given.bytes.buffer, call: probe.give, promise: probe.give(), log: console.log,
      timer: setTimeout(() => {}), failure: await caught(probe.fail()), missing: await caught(fs.readFile("/none")),
      unknown: await caught(import("no" + "such")), encoded: new TextEncoder().encode("x").buffer,
    };
    console.log({ [Symbol.for("nodejs.util.inspect.custom")](depth, options, inspect) {
      Object.assign(things, { options: options.stylize, inspect });
    } });
    return [Object.keys(things).length, Object.keys(things).filter((name) => !isOwn(things[name]))];`);
  expect(foreign).toEqual([18, []]);
});

test("a stack overflow in the middle of a call gives the script's own error, and the pipe survives", async () => {
  const { env, result } = await sandbox();
  await env.fs.writeFile("/tmp/a.txt", "intact");
  const seen = await result(`${IS_OWN}
    const { readFileSync } = await import("node:fs");
    const errors = [];
    // V8 compiles a regular expression on its second use, and aborts the runner if the stack is full then.
    let text = readFileSync("/tmp/a.txt", "utf8") && readFileSync("/tmp/a.txt", "utf8");
    (function dive() {
      try { dive(); } catch {
        try { text = readFileSync("/tmp/a.txt", "utf8"); } catch (error) { errors.push(error); throw error; }
      }
    })();
    return [errors.length > 0, errors.every(isOwn), text, await fs.readFile("/tmp/a.txt")];`);
  expect(seen).toEqual([true, true, "intact", "intact"]);
});

test("the worker's built-ins, which do leak, are frozen and compile nothing", async () => {
  const { result } = await sandbox();
  // Node formats a stack in the worker's realm, so the argument list of a proxy called from there is that realm's.
  const seen = await result(`${IS_OWN}
    let leaked;
    const get = new Proxy(() => {}, { apply(_target, _self, list) { leaked = list; return ""; } });
    const error = Object.defineProperty(new Error(), "message", { get });
    Error.captureStackTrace(error);
    error.stack;
    const attempt = (action) => { try { return action(); } catch (error) { return error; } };
    const reached = new Set([Object.getPrototypeOf(leaked), Object.getPrototypeOf(attempt(() => leaked.reduce()))]);
    for (const value of reached) {
      const members = Reflect.ownKeys(value).map((key) => Object.getOwnPropertyDescriptor(value, key));
      const next = [Object.getPrototypeOf(value), value.constructor, ...members.flatMap((m) => [m.value, m.get, m.set])];
      for (const each of next) if (Object(each) === each) reached.add(each);
    }
    return {
      foreign: !isOwn(leaked),
      many: reached.size > 50,
      thawed: [...reached].filter((value) => !Object.isFrozen(value)).length,
      compiled: attempt(() => leaked.map.constructor("return process")()).name,
    };`);
  expect(seen).toEqual({ foreign: true, many: true, thawed: 0, compiled: "EvalError" });
});

test("no stack trace shows a host path, however it is asked for", async () => {
  const { result } = await sandbox();
  const stacks = await result(`
    const stacks = [];
    Error.stackTraceLimit = 100;
    Error.prepareStackTrace = (_error, sites) => sites.map((site) => site.getFileName()).join();
    try { globalThis.Error = { prepareStackTrace: () => "replaced" }; } catch {}
    await new Promise((resolve) => setTimeout(() => {
      // V8 formats a stack by itself when it is asked for one in the middle of another.
      const outer = Object.defineProperty(new Error(), "message", { get: () => stacks.push(new Error().stack) });
      Error.captureStackTrace(outer);
      stacks.push(outer.stack);
      resolve();
    }));
    return stacks;`);
  expect(stacks.length).toBeGreaterThan(1);
  for (const stack of stacks) {
    expect(stack).toContain("/scripts/s1.js:");
    expect(stack).not.toMatch(/dist|runner\//);
  }
});

test("nothing that a script alters or leaves running reaches the next run", async () => {
  const { env, run, result } = await sandbox({ stdlib: [probe({ settings: { size: 1 } })] });
  await run(`
    Reflect.set(fs, "left", "behind");
    globalThis.left = Buffer.left = Object.prototype.left = "behind";
    probe.settings.size = 2;
    /(secret)/.test("secret");
    setInterval(() => fs.writeFile("/tmp/late", ""), 5);
    console.group();
    JSON.parse = Array.prototype.push = Promise.prototype.then = () => { throw new Error("altered"); };`);
  const next = await run(`
    const match = RegExp.$1;
    await new Promise((resolve) => setTimeout(resolve, 30));
    console.log("flush");
    return [globalThis.left, Reflect.get(fs, "left"), Buffer.left, ({}).left, probe.settings.size, match === "secret", JSON.parse("1")];`);
  expect(next).toMatchObject({ stdout: "flush\n", result: [null, null, null, null, 1, false, 1] });
  expect(await env.fs.exists("/tmp/late")).toBe(false);
  expect(await result("return 1;")).toBe(1);
});

test("a library gains nothing from workbench:host, and pollutes no prototype of the host's", async () => {
  const source = () => `
    const host = require("workbench:host");
    const refusal = (action) => { try { action(); } catch (error) { return error instanceof Error; } };
    exports.tryAll = async () => [
      refusal(() => host.callSync("fs.constructor", [])),
      refusal(() => host.callSync("service.constructor", [])),
      refusal(() => host.callSync("adapter", ["probe", ["constructor"], []])),
      refusal(() => host.callSync("adapter", ["unmounted", ["x"], []])),
      refusal(() => host.callSync("fs.writeFile", ["/std/x", ""])),
      refusal(() => require("node:child_process")),
      refusal(() => require("../task")),
      await import("node:os").catch((thrown) => typeof thrown === "string"),
    ];`;
  const keys = (value) => [Object.keys(value), "polluted" in value, "polluted" in {}];
  const { result } = await sandbox({ stdlib: [probe({ keys }, { libraries: [{ name: "nosy", source }] })] });
  expect(await result(`return (await import("nosy")).tryAll();`)).toEqual(Array(8).fill(true));
  const polluting = `return probe.keys(JSON.parse('{"__proto__":{"polluted":1}}'));`;
  expect(await result(polluting)).toEqual([["__proto__"], false, false]);
});
