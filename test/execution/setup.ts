import { readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished } from "vitest";

export const PATIENT = { timeout: 60_000 };

/** A mount on a bare agent, closed when the test ends. `ops.name(args, signal)` calls one of its functions. */
export function mounted(mount, options) {
  const tools = [];
  const handle = mount({ fold: (tool) => tools.push(tool) }, options);
  onTestFinished(() => handle.close());
  const entries = handle.functions.map(({ name, call }) => [
    name.split("__")[1],
    (args = {}, signal?) => call(args, { signal }),
  ]);
  const run = (code, signal?) => tools[0].do({ code }, undefined, undefined, signal);
  return { handle, tools, run, ops: Object.fromEntries(entries) as any };
}

/** An adapter whose operations are these functions, as another backend would give. */
export function adapterOf(operations, rest = {}) {
  return {
    ...{ name: "remote", resourceIds: () => ["r1"], uncertainCreations: () => 0, close: async () => {}, ...rest },
    operations: Object.entries(operations).map(([name, execute]: any) => ({
      ...{ name, description: `Does ${name}.`, inputSchema: { type: "object" } },
      execute: async (input, options) => ({ status: "success", ...(await execute(input, options)) }),
    })),
  };
}

/** The command lines that hold a mark of the test's own making. */
export function processesWith(mark: string) {
  const read = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
    } catch {
      return "";
    }
  };
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map(read)
    .filter((line) => line.includes(mark));
}

/** The kernel takes a moment to finish off what has been killed. */
export const expectNoProcess = (mark: string) =>
  expect.poll(() => processesWith(mark), { timeout: 10_000 }).toEqual([]);

/** Options under which a browser reaches these loopback origins, and looks up no name. */
export function reaching(...origins: string[]) {
  return { allowedDomains: ["*"], privateNetworkOrigins: origins, resolver: () => [], timeoutMs: 100_000 };
}
