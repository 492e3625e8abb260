import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findProgram } from "../../../src/support/find-program.js";
import { runProgram } from "../../../stdlib/programs/run.js";
import { tempDir } from "../../support/temp.js";

const options = { timeoutMs: 60_000, timeoutOption: "timeoutMs" };

function setVariable(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test("only an executable file is found, on the PATH or by its path", () => {
  const dir = tempDir();
  mkdirSync(join(dir, "folder"));
  writeFileSync(join(dir, "text"), "");
  writeFileSync(join(dir, "tool"), "", { mode: 0o755 });
  setVariable("PATH", `/nowhere:${dir}`);
  expect(findProgram("folder", "text", "tool")).toBe(join(dir, "tool"));
  expect([findProgram(join(dir, "tool")), findProgram("/nowhere/tool")]).toEqual([join(dir, "tool"), undefined]);
});

test("a program gets its arguments as they are, and none of the host's variables", async () => {
  setVariable("HOST_SECRET", "s");
  const args = ["-c", 'echo "[$HOST_SECRET][$GIVEN][$0]"; echo fault >&2; exit 3', "$(id); *"];
  const { code, stdout, stderr } = await runProgram("/bin/sh", args, { ...options, env: { GIVEN: "g" } });
  expect([code, String(stdout), stderr]).toEqual([3, "[][g][$(id); *]\n", "fault\n"]);
});

test("what it leaves running is ended with it", async () => {
  const folder = tempDir();
  // The background job holds the output open, so this returns only once that has ended too.
  await runProgram("/bin/sh", ["-c", "sleep 600 & echo started > log"], { ...options, folder });
  expect(readFileSync(join(folder, "log"), "utf8")).toBe("started\n");
});

test("a limit or a failure to start is named", async () => {
  await expect(runProgram("/bin/sh", ["-c", "sleep 600"], { ...options, timeoutMs: 50 })).rejects.toThrow(
    "50 ms (timeoutMs)",
  );
  await expect(runProgram("/bin/sh", ["-c", "yes"], options)).rejects.toThrow("printed more than 64 MB");
  await expect(runProgram("/nowhere/tool", [], options)).rejects.toThrow("tool could not be started");
});
