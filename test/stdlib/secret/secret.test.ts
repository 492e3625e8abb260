import { createMemorySecretStore, secret, secretRef } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { runExamples } from "../../support/examples.js";
import { withModule } from "../../support/module-calls.js";

const VALUE = "Zq7kLm9XvB2nR8";
const stocked = () => createMemorySecretStore({ "crm/token": VALUE, b: "2", hidden: "3" });

test("by default a script gets the granted names, and no way to a value", async () => {
  const adapter = secret({ store: stocked(), names: ["crm/token", "b", "absent"] });
  const { call, script, env, fs, audit } = await withModule(adapter);
  expect(await call("list")).toEqual(["b", "crm/token"]);
  expect([await call("has", "b"), await call("has", "absent"), await call("has", "hidden")]).toEqual([
    true,
    false,
    false,
  ]);
  expect(await call("ref", "crm/token")).toEqual({ kind: "env:secret", name: "crm/token" });
  await expect(call("ref", "absent")).rejects.toThrow('there is no secret "absent"');
  await expect(call("ref", "hidden")).rejects.toThrow("not one that you may use");
  await expect(call("has", "../b")).rejects.toThrow("a secret's name must be");
  for (const name of ["get", "set", "remove"]) {
    await expect(script(`import { ${name} } from "env:secret"; export default () => ${name}("b");`)).rejects.toThrow(
      name,
    );
    expect(await fs.readFile("/std/secret/index.d.ts")).not.toContain(`function ${name}`);
  }
  expect((await audit()).problems).toEqual([]);
  await runExamples(env, adapter);
  expect(JSON.stringify(await env.snapshot())).not.toContain(VALUE);
});

test("revealing and writing are separate grants, within the same names", async () => {
  const store = stocked();
  const { call, audit } = await withModule(secret({ store, names: ["b", "c"], allowReveal: true, allowWrite: true }));
  expect([await call("get", "b"), await call("get", "c")]).toEqual(["2", null]);
  expect(await call("set", "c", "new")).toEqual(secretRef("c"));
  expect([await call("remove", "b"), await call("remove", "b")]).toEqual([true, false]);
  for (const name of ["get", "set", "remove"]) await expect(call(name, "hidden", "x")).rejects.toThrow("may use");
  await expect(call("set", "c", 7)).rejects.toThrow("must be a string, got number");
  await expect(call("set", "c", "x".repeat(65_537))).rejects.toThrow("at most 65536");
  expect([await store.list(), await store.get("c")]).toEqual([["c", "crm/token", "hidden"], "new"]);
  expect((await audit()).problems).toEqual([]);
});

test("each environment has its own default store", async () => {
  const adapter = secret({ allowWrite: true });
  const [first, second] = [await withModule(adapter), await withModule(adapter)];
  await first.call("set", "a", VALUE);
  expect([await first.call("list"), await second.call("list")]).toEqual([["a"], []]);
});

test("a store's own error is not passed on", async () => {
  const store = { ...stocked(), set: (_name, value) => Promise.reject(new Error(`could not insert ${value}`)) };
  const { run } = await withModule(secret({ store, allowWrite: true }));
  const { error } = await run("set", "a", VALUE);
  expect([error.includes('failed to save "a"'), error.includes(VALUE)]).toEqual([true, false]);
});

test("the host's mistakes are refused at once", () => {
  expect(() => secret({ name: ["a"] } as any)).toThrow('no option "name"');
  expect(() => secret({ store: { a: VALUE } } as any)).toThrow("createMemorySecretStore");
  expect(() => createMemorySecretStore({ a: undefined })).toThrow('"a" must be a string, got undefined');
  expect(() => secretRef("a b")).toThrow("a secret's name must be");
});

test.for(["crm/token", "not a name"])("a value that is set as %j through arguments is in no record", async (name) => {
  const events = [];
  const { env, fs, verb } = await withModule(
    secret({ allowWrite: true }),
    {},
    {
      execution: { onProgress: (event) => events.push(event) },
    },
  );
  await fs.writeFile(
    "/scripts/keep.js",
    `import { set } from "env:secret";
    import { writeFile } from "env:fs";
    export default async function (args) {
      try { await set(args.name, args.value); } finally { console.log(args); }
      await writeFile("/out/done.txt", "done");
      return args;
    }`,
  );
  const reply = await verb("run_script", { path: "/scripts/keep.js", args: { name, value: VALUE } });
  const history = [await verb("history", {}), await verb("history", { path: "/out/done.txt" })];
  expect(reply.status).toBe(name === "crm/token" ? "success" : "error");
  for (const record of [reply, history, events]) expect(JSON.stringify(record)).toContain("[secret]");
  const snapshot = JSON.stringify(await env.snapshot());
  const decoded = snapshot.match(/[\w+/]{16,}/g).map((text) => String(Buffer.from(text, "base64")));
  expect(JSON.stringify([reply, history, events, snapshot, decoded])).not.toContain(VALUE);
});
