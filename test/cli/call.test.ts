import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createWorkingEnvironment } from "foundry-workbench";
import { withAccess } from "foundry-workbench/vfs";
import { expect, onTestFinished, test } from "vitest";
import { shell } from "./shell.js";

const RUN = ["call", "run_script", '{"path":"/scripts/a.js"}'];

test("tools prints the preamble and the verbs, grants nothing and touches no store", async () => {
  const { ok, dir } = shell();
  const text = await ok("tools");
  expect(text).toMatch(/^# Your working environment\n.*- env:spreadsheets: .*\nrun_script \{ path: string/s);
  expect(text).not.toMatch(/env:fetch|env:secret|view_image/);
  expect(readdirSync(dir)).toEqual([]);
});

test("call obeys the application's rules, which the operator's commands neither meet nor lift", async () => {
  const { open, run, ok } = shell({ "pay.csv": "ceo,900" });
  const workspace = await open();
  const filesystem = withAccess(workspace.fs, { rules: [{ path: "/hr", access: "none" }] });
  await (await createWorkingEnvironment({ filesystem })).close();
  await workspace.close();
  await ok("put", "pay.csv", "/hr/pay.csv");
  const { code, stdout, stderr } = await run("call", "read_file", '{"path":"/hr/pay.csv"}');
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining("not readable")]);
  expect(await ok("get", "/hr/pay.csv", "-")).toBe("ceo,900");
});

test("call takes its input from standard input and saves, and a refusal exits with 1", async () => {
  const { start, stored, run } = shell();
  const written = await start(["call", "write_file", "--json"], '{"path":"/out/a.md","content":"Hi"}').result;
  expect(JSON.parse(written.stdout)).toEqual({ status: "success", data: expect.stringContaining("/out/a.md") });
  expect(await stored("/out/a.md")).toBe("Hi");
  expect(await run("call", "read_file")).toMatchObject({ code: 1, stdout: expect.stringContaining("path is missing") });
});

test("a long run shows progress, and Ctrl-C stops it without its unfinished output", async () => {
  const { save, start, open } = shell();
  await save({
    "/scripts/a.js": `import { writeFile } from "env:fs";
      export default async () => {
        await writeFile("/out/half.txt", "half");
        console.log("row 500");
        await new Promise((resolve) => setTimeout(resolve, 100000));
      };`,
  });
  const { child, result } = start(RUN);
  child.stderr.on("data", (text) => /\[\d+ s\] \/scripts\/a\.js: row 500/.test(text) && child.kill("SIGINT"));
  expect(await result).toMatchObject({ code: 130, stdout: expect.stringContaining("cancelled") });
  expect(await (await open()).fs.exists("/out/half.txt")).toBe(false);
});

test("scripts reach only the domains and secrets that flags grant", async () => {
  let requests = 0;
  const server = createServer((_request, response) => response.end(`reply ${++requests}`)).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { save, run, ok, stored } = shell({}, { GRANTED: "open sesame", OTHER: "hidden" });
  await save({
    "/scripts/a.js": `import { download } from "env:fetch";
      import { get, list } from "env:secret";
      export default async () => {
        await download("${origin}/", "/out/page.txt");
        return [await list(), (await get("GRANTED")).length];
      };`,
  });
  const granted = ["--reveal-secret", "GRANTED", "--secret", `OTHER@${origin}`, "--allow-private", origin];
  expect(await run(...RUN)).toMatchObject({ code: 1, stdout: expect.stringContaining("env:fetch") });
  expect((await run(...RUN, ...granted, "--allow-domain", "a.invalid")).stdout).toContain("is refused");
  expect(await ok(...RUN, ...granted, "--allow-domain", "a.invalid,127.0.0.1")).toContain('[["GRANTED"],11]');
  expect(await stored("/out/page.txt")).toBe("reply 1");
});

test("--secret gives a credential for one origin, and its value is never shown or stored", async () => {
  const seen = [];
  const server = createServer(({ headers }, response) => {
    seen.push(headers.authorization ?? headers["x-key"]);
    response.end(`you sent ${seen.at(-1)}`);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { save, run, stored } = shell({}, { TOKEN: "sesame-1", KEY: "sesame-2", LOOSE: "sesame-3" });
  await save({
    "/scripts/a.js": `import { download } from "env:fetch";
      import secret from "env:secret";
      const send = (credential) => download("${origin}/", "/out/" + credential, { credential }).then(() => "sent", () => "no");
      export default async () => [Object.keys(secret).sort(), await send("TOKEN"), await send("KEY"), await send("LOOSE")];`,
  });
  const network = ["--allow-domain", "127.0.0.1,a.invalid", "--allow-private", origin];
  const { stdout, stderr } = await run(...RUN, ...network, "--secret", `TOKEN@${origin},KEY:X-Key@${origin},LOOSE`);
  expect(stdout).toContain('[["has","list","ref"],"sent","sent","no"]');
  expect(stderr).toContain("LOOSE can be sent nowhere");
  expect(seen).toEqual(["Bearer sesame-1", "sesame-2"]);
  expect(stdout + stderr + (await stored("/out/TOKEN"))).not.toContain("sesame");
});
