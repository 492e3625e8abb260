import { randomBytes, randomInt } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { localSandbox, mountSandbox } from "foundry-workbench/execution";
import { inMemoryFs, withAccess } from "foundry-workbench/vfs";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { site } from "../net/site.js";
import { needs } from "../support/programs.js";
import { tempDir } from "../support/temp.js";
import { open } from "../support/workbench.js";
import { expectNoProcess, mounted, PATIENT, processesWith } from "./setup.js";

beforeEach((context) => needs(context, "bwrap", "/usr/bin/python3"));

async function sandbox({ env, dir = tempDir(), ...options }: any = {}) {
  const mount = mounted(mountSandbox, { adapter: localSandbox({ dir, ...options }), env });
  const { id } = await mount.ops.create();
  const exec = (command, more = {}, signal?) => mount.ops.exec({ id, command, ...more }, signal);
  return { ...mount, dir, id, exec };
}

const get = (url) => `python3 -c 'import urllib.request as r; print(r.urlopen("${url}").read().decode())'`;

test("a command gives its result, and its files last into a later run that is granted them", async () => {
  const { exec, handle, dir, id, ops } = await sandbox({ maxSandboxes: 1 });
  expect(await exec("mkdir d; echo kept > d/a; pwd; echo oops >&2; exit 3")).toMatchObject({
    ...{ status: "exited", exitCode: 3, stdout: "/workspace\n", stderr: "oops\n", finishedAt: expect.any(String) },
  });
  await expect(ops.create()).rejects.toThrow("maxSandboxes");
  await expect(exec("true", { timeoutMs: 300_001 })).rejects.toThrow("timeoutMs must be at most 300000");
  await handle.close();
  const stranger = await sandbox({ dir, cleanup: "destroy-created" });
  await expect(stranger.ops.exec({ id, command: "true" })).rejects.toThrow(/^not_found/);
  await stranger.handle.close();
  expect(readdirSync(dir)).toEqual([id]);
  const later = mounted(mountSandbox, { adapter: localSandbox({ dir, sandboxIds: handle.resourceIds() }) }).ops;
  expect(await later.list()).toEqual([{ id }]);
  expect((await later.exec({ id, command: "cat a; chmod 0 .", cwd: "d" })).stdout).toBe("kept\n");
  await later.destroy({ id });
  expect(readdirSync(dir)).toEqual([]);
});

test("a planted host file and variable are out of reach, by command or through a link", async () => {
  const planted = join(tempDir(), "planted.txt");
  writeFileSync(planted, "host-only");
  vi.stubEnv("PLANTED", "host-only");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { env, fs } = await open();
  const { exec, ops, id } = await sandbox({ env, variables: { GRANTED: "yes" } });
  const { stdout, stderr } = await exec(`cat ${planted}; env; cat /proc/[0-9]*/environ; ln -s ${planted} link`);
  expect([stdout.includes("host-only"), stdout.includes("GRANTED=yes")]).toEqual([false, true]);
  expect(stderr).toContain("No such file");
  expect((await exec("for d in / /etc /usr/bin /usr/lib /tmp .; do [ -w $d ] && echo $d; done")).stdout).toBe(
    "/tmp\n.\n",
  );
  for (const path of ["link", planted, `../..${planted}`]) {
    await expect(ops.readFile({ id, path })).rejects.toThrow(/^(not_found|failed)/);
    await expect(ops.copyOut({ id, from: path, to: "/out/a" })).rejects.toThrow(/^(not_found|failed)/);
    await expect(ops.writeText({ id, path, text: "changed" })).rejects.toThrow(/^(not_found|failed)/);
  }
  expect([readFileSync(planted, "utf8"), await fs.exists("/out/a")]).toEqual(["host-only", false]);
  const shown = await sandbox({ readOnlyPaths: [planted] });
  expect((await shown.exec(`cat ${planted}; [ -w ${planted} ] || echo ' read-only'`)).stdout).toBe(
    "host-only read-only\n",
  );
});

test("the host's server is reached only with the network grant, and a service doesn't change that", async () => {
  const { origin, requests } = await site();
  const { exec, ops, id } = await sandbox();
  expect((await exec(get(origin))).stderr).toContain("Connection refused");
  await ops.startService({ id, command: "sleep 600" });
  expect((await exec(get(origin))).stderr).toContain("Connection refused");
  expect(requests).toEqual([]);
  expect((await (await sandbox({ network: true })).exec(get(origin))).stdout).toBe("hello\n");
});

test("a service answers later commands until it is stopped", async () => {
  const { exec, ops, id } = await sandbox();
  await ops.writeText({ id, path: "site/a.txt", text: "served", createParents: true });
  const { runId } = await ops.startService({ id, command: "python3 -m http.server 8000", cwd: "site", port: 8000 });
  expect((await exec(get("http://localhost:8000/a.txt"))).stdout).toBe("served\n");
  expect(await ops.get({ id })).toEqual({ id, running: [runId] });
  expect(await ops.command({ id, runId })).toMatchObject({
    status: "running",
    stderr: expect.stringContaining("GET /a.txt"),
  });
  expect(await ops.stopService({ id, runId })).toMatchObject({ status: "cancelled" });
  expect((await exec(": < /dev/tcp/127.0.0.1/8000")).stderr).toContain("Connection refused");
  await expect(ops.startService({ id, command: "echo broken; exit 1", port: 8000 })).rejects.toThrow(
    "It printed: broken",
  );
});

test.for(["exit", "timeout", "cancel", "close"])(
  "no process is left after %s, not even a detached one",
  async (how) => {
    const { exec, ops, id, handle } = await sandbox();
    const sleep = `sleep 600.${randomInt(1e9)}`;
    const stop = new AbortController();
    if (how === "close") await ops.startService({ id, command: sleep });
    const command = `setsid ${sleep} > /dev/null 2>&1 & trap '' TERM; ${how === "exit" ? "sleep 0.2" : sleep}`;
    const result = exec(command, how === "timeout" ? { timeoutMs: 300 } : {}, stop.signal).catch((error) => error);
    if (how === "cancel" || how === "close") {
      await expect
        .poll(() => processesWith(sleep).filter((line) => line.startsWith("sleep")).length, PATIENT)
        .toBeGreaterThan(1);
      await (how === "close" ? handle.close() : stop.abort());
    }
    const { status, message } = await result;
    expect(status ?? message).toMatch(
      { exit: "exited", timeout: "timed_out", cancel: /^cancelled/, close: /^closed/ }[how],
    );
    await expectNoProcess(sleep);
  },
);

test("long output keeps its start and end, and a flood is stopped", async () => {
  const { exec } = await sandbox({ maxOutputBytes: 1_000_000 });
  expect((await exec("seq 100000")).stdout).toMatch(/^1\n2\n[\d\n]+… 574895 bytes left out …[\d\n]+\n100000\n$/);
  expect(await exec("yes")).toMatchObject({ status: "output_limit", exitCode: null });
});

test("the file operations follow the contract", async () => {
  const { ops, exec, id } = await sandbox();
  const path = "d/-é $(x)\n.txt";
  await expect(ops.writeText({ id, path, text: "a" })).rejects.toThrow("createParents");
  await ops.writeFile({ id, path, options: { base64: btoa("abcdef"), createParents: true } });
  await expect(ops.writeFile({ id, path, options: { base64: "a?" } })).rejects.toThrow("not base64");
  expect(await ops.readFile({ id, path, options: { offset: 1, length: 3 } })).toEqual({
    base64: btoa("bcd"),
    totalBytes: 6,
    nextOffset: 4,
  });
  await exec("mkfifo d/pipe");
  await expect(ops.readFile({ id, path: "d/pipe" })).rejects.toThrow("not an ordinary file");
  expect(await ops.listFiles({ id, path: "d", options: { offset: 1 } })).toEqual({
    entries: [{ name: "pipe", type: "other", size: 0 }],
  });
  expect(await ops.listFiles({ id, path: "d", options: { limit: 1 } })).toEqual({
    entries: [{ name: path.slice(2), type: "file", size: 6 }],
    nextOffset: 1,
  });
  await expect(ops.removeFile({ id, path: "d" })).rejects.toThrow("recursive");
  await ops.removeFile({ id, path: "d", options: { recursive: true } });
  expect(await ops.listFiles({ id })).toEqual({ entries: [] });
});

test("folders and large files go in and out through the gateway, whole or not at all", async () => {
  const stored = inMemoryFs();
  await stored.write("/inbox/job/fenced.txt", new TextEncoder().encode("hidden"));
  const filesystem = withAccess(stored, { rules: [{ path: "/inbox/job/fenced.txt", access: "none" }] });
  const { env, fs } = await open({ filesystem, limits: { maxFileBytes: 5_000_000 } });
  const { ops, exec, id } = await sandbox({ env });
  const data = randomBytes(4_500_000);
  await env.mount(data, "/inbox/job/deep/big.bin");
  await env.mount({ text: "" }, "/inbox/job/empty.txt");
  expect(await ops.copyIn({ id, from: "/inbox/job" })).toEqual({ path: "job", files: 2, bytes: 4_500_000 });
  await expect(ops.copyIn({ id, from: "/inbox/job/fenced.txt" })).rejects.toThrow(/^(access_denied|not_found)/);
  await exec("ln -s /usr/bin job/link");
  expect(await ops.copyOut({ id, from: "job", to: "/out/job" })).toMatchObject({ files: 2, skipped: ["job/link"] });
  expect(data.equals(await fs.readBytes("/out/job/deep/big.bin"))).toBe(true);
  await expect(ops.copyOut({ id, from: "job/empty.txt", to: "/std/a.txt" })).rejects.toThrow(/^access_denied/);
  await exec("truncate -s 1G job/huge");
  await expect(ops.copyOut({ id, from: "job", to: "/out/again" })).rejects.toThrow("maxFileBytes");
  expect(await fs.exists("/out/again")).toBe(false);
});

test("where bubblewrap can't run, nothing does", async () => {
  const [dir, tools] = [tempDir(), tempDir()];
  const [bwrapPath, ran] = [join(tools, "bwrap"), join(tools, "ran")];
  expect(() => localSandbox({ dir, bwrapPath })).toThrow("apt-get install bubblewrap");
  writeFileSync(bwrapPath, "#!/bin/sh\necho 'No permissions to create a namespace' >&2; exit 1", { mode: 0o755 });
  const { ops, handle } = mounted(mountSandbox, { adapter: localSandbox({ dir, bwrapPath, sandboxIds: ["old"] }) });
  await expect(ops.create()).rejects.toThrow(/^unavailable: .*No permissions/);
  await expect(ops.exec({ id: "old", command: `touch ${ran}` })).rejects.toThrow(/^unavailable/);
  expect([existsSync(ran), handle.resourceIds()]).toEqual([false, ["old"]]);
  expect(() => localSandbox({ dir, sandboxIds: ["../a"] })).toThrow("a sandbox's id");
  expect(() => localSandbox({ dir, readOnlyPaths: [dir] })).toThrow("could read the others");
});
