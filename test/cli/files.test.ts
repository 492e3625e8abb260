import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { useMinio } from "../support/minio.js";
import { shell } from "./shell.js";

const minio = useMinio();

test("put, ls and get carry a file there and back", async () => {
  const { json, ok, run, read } = shell({ "café menu.csv": "a,b" });
  const path = "/inbox/café menu.csv";
  expect(await json("put", "café menu.csv")).toEqual({ path, size: 3, replaced: false, version: 1 });
  expect(await ok("put", "café menu.csv", "/out")).toBe("put /out/café menu.csv (3 B), version 2\n");
  expect(await ok("ls")).toMatch(
    /^3 B {2}\S+Z {2}\/inbox\/café menu\.csv\n.*\/out\/café menu\.csv\n +\/scripts\/lib\/\n/,
  );
  await ok("get", path, "copies/");
  expect(read("copies/café menu.csv")).toBe("a,b");
  expect(await run("get", path)).toMatchObject({ code: 1, stderr: expect.stringContaining("exists already") });
});

test("bytes pass through pipes unchanged, and text can't drive the terminal", async () => {
  const { start, run, ok, save } = shell();
  const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index % 256));
  expect((await start(["put", "-", "/inbox/a.bin"], bytes).result).code).toBe(0);
  expect((await run("get", "/inbox/a.bin", "-")).bytes.equals(bytes)).toBe(true);
  await save({ "/out/a.txt": "one\x1b[2Jtwo" });
  expect(await ok("call", "read_file", '{"path":"/out/a.txt"}')).toContain("one\\x1b[2Jtwo");
});

test("a file over --limit is refused, and a large one goes in and comes out by default", async () => {
  const { run, ok } = shell({ "big.bin": Buffer.alloc(32 * 2 ** 20 + 1) });
  expect(await run("put", "big.bin", "--limit", "maxFileBytes=1000")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--limit maxFileBytes="),
  });
  expect(await ok("put", "big.bin")).toContain("put /inbox/big.bin");
  expect(await ok("get", "/inbox/big.bin", "copy.bin")).toContain("(32 MB)");
});

test.each([
  [["put", "absent.csv"], 1, "there is no file absent.csv"],
  [["put", "."], 1, "is a folder"],
  [["ls"], 1, 'has no workspace "default"'],
  [["ls", "--store", "gs://bucket"], 2, "--store must be a directory or s3://bucket/prefix"],
  [["restore", "latest"], 2, "whole number"],
  [["gc", "--keep", "7"], 2, "such as 7d"],
  [["call", "list"], 2, "There are: write_file"],
  [["call", "ls", "{path:1}"], 2, "the input is not JSON"],
  [["tools", "--allow-domain", "a.*"], 2, "--allow-domain takes names"],
  [["exprot"], 2, "Did you mean export?"],
])("%j fails with code %i, says why and makes nothing", async (args, code, message) => {
  const { run, dir } = shell();
  const result = await run(...args, "--json");
  expect(result).toMatchObject({ code, stderr: expect.stringContaining(message) });
  expect(JSON.parse(result.stdout).error.message).toContain(message);
  expect(readdirSync(dir)).toEqual([]);
});

test("a store can be a prefix in a bucket", async (context) => {
  const { bucket, client } = await minio(context);
  const { ok, run, dir } = shell(
    { "a.txt": "hello" },
    {
      AWS_ENDPOINT_URL: client.endpoint,
      AWS_ACCESS_KEY_ID: client.credentials.accessKeyId,
      AWS_SECRET_ACCESS_KEY: client.credentials.secretAccessKey,
      WORKBENCH_STORE: `s3://${bucket}/team/prod/`,
    },
  );
  await ok("put", "a.txt", "--path-style");
  expect(await run("get", "/inbox/a.txt", "-")).toMatchObject({ stdout: "hello" });
  expect(readdirSync(dir)).toEqual(["a.txt"]);
  const { code, stdout } = await run("workspaces", "--store", "s3://no-such-bucket", "--json");
  expect([code, JSON.parse(stdout).error.code]).toEqual([3, "no_bucket"]);
});
