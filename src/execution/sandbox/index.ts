import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import * as z from "zod/mini";
import { findProgram } from "../../support/find-program.js";
import { assertOneOf, assertString, listOf, settleLimits, shown } from "../../support/options.js";
import { linkedOperation, OperationError, OperationScope } from "../operation.js";
import type { ExecutionAdapter, Operation } from "../types.js";
import { ShellBox } from "./box.js";
import { commandOperations } from "./commands.js";
import { type Grants, SYSTEM_FOLDERS } from "./confine.js";
import { fileOperations } from "./files.js";

export interface LocalSandboxOptions {
  /** Each sandbox is a folder in here. */
  dir: string;
  /** Sandboxes that this run may use, from an earlier `resourceIds()` or of your own naming. */
  sandboxIds?: readonly string[] | undefined;
  /** What `close()` does with the files of sandboxes that this run created. Default `"retain"`. */
  cleanup?: "retain" | "destroy-created" | undefined;
  /** Gives commands the host's whole network, loopback and private addresses included. Default false. */
  network?: boolean | undefined;
  /** Environment variables for commands, which get none of the host's. */
  variables?: Readonly<Record<string, string>> | undefined;
  /** More host folders to show, read-only and at the same paths, such as a toolchain in /opt. */
  readOnlyPaths?: readonly string[] | undefined;
  /** By default `bwrap` on the PATH. */
  bwrapPath?: string | undefined;
  /** Granted and created together. Default 2. */
  maxSandboxes?: number | undefined;
  /** The longest that a command may ask for. Default 300,000. */
  maxTimeoutMs?: number | undefined;
  /** A command that prints more is stopped. Default 16 MiB. */
  maxOutputBytes?: number | undefined;
}

function grantsOf(options: LocalSandboxOptions, dir: string): Grants {
  const { bwrapPath = "bwrap", variables = {} } = options;
  const bwrap = findProgram(bwrapPath);
  if (!bwrap)
    throw new Error(`localSandbox needs Linux and ${bwrapPath}: apt-get install bubblewrap, or set bwrapPath`);
  const readOnlyPaths = listOf("localSandbox: readOnlyPaths", options.readOnlyPaths ?? []).map((path) => resolve(path));
  const shared = [...SYSTEM_FOLDERS, ...readOnlyPaths].find((path) => path === "/" || `${dir}/`.startsWith(`${path}/`));
  if (shared) throw new TypeError(`localSandbox: dir is inside ${shared}, so every sandbox could read the others`);
  return { bwrap, network: options.network === true, variables: { ...variables }, readOnlyPaths };
}

/**
 * Sandboxes on this machine: a lasting folder each, and real commands confined to it by bubblewrap. Use one for each run.
 *
 * @example
 * const sandbox = mountSandbox(agent, { adapter: localSandbox({ dir: "./sandboxes" }), env });
 */
export function localSandbox(options: LocalSandboxOptions): ExecutionAdapter {
  const limits = settleLimits("localSandbox", options, {
    limits: { maxSandboxes: 2, maxTimeoutMs: 300_000, maxOutputBytes: 16 * 2 ** 20 },
    others: ["dir", "sandboxIds", "cleanup", "network", "variables", "readOnlyPaths", "bwrapPath"],
  });
  const { cleanup = "retain" } = options;
  assertString("localSandbox: dir", options.dir);
  assertOneOf("localSandbox: cleanup", cleanup, ["retain", "destroy-created"]);
  const dir = resolve(options.dir);
  const grants = grantsOf(options, dir);
  const boxes = new Map<string, ShellBox>();
  for (const id of listOf("localSandbox: sandboxIds", options.sandboxIds ?? [])) {
    if (!/^\w[\w.:@-]{0,199}$/.test(id))
      throw new TypeError(
        `a sandbox's id is up to 200 letters, digits and _.:@- characters, starting with a letter or digit, got ${shown(id)}`,
      );
    boxes.set(id, new ShellBox(id, dir, grants));
  }
  const created = new Set<ShellBox>();
  const scope = new OperationScope();
  const ids = (): string[] => [...boxes.keys()];

  async function boxFor(id: string): Promise<ShellBox> {
    const box = boxes.get(id);
    if (box) return box.ready();
    throw new OperationError(
      "not_found",
      `there is no sandbox ${shown(id)}. Yours: ${ids().join(", ") || "none yet"}.`,
    );
  }
  async function destroy(box: ShellBox): Promise<void> {
    boxes.delete(box.id);
    created.delete(box);
    await box.destroy();
  }
  async function create(): Promise<object> {
    if (boxes.size >= limits.maxSandboxes) {
      throw new OperationError(
        "limit",
        `you can't have more sandboxes (maxSandboxes). Use or destroy ${ids().join(" or ")}.`,
      );
    }
    const box = new ShellBox(`sb-${randomUUID()}`, dir, grants);
    boxes.set(box.id, box);
    created.add(box);
    await box.ready().catch(async (error: unknown) => {
      await destroy(box).catch(() => {});
      throw error;
    });
    return { id: box.id };
  }
  async function close(): Promise<void> {
    await scope.close();
    await Promise.all([...boxes.values()].map((box) => box.stop()));
    if (cleanup === "destroy-created") await Promise.all([...created].map(destroy));
  }

  const lifecycle: Operation[] = [
    linkedOperation(scope, {
      name: "create",
      description: "Makes an empty sandbox. Gives { id }.",
      input: {},
      run: create,
    }),
    linkedOperation(scope, {
      name: "list",
      description: "Gives [{ id }] for your sandboxes. One from an earlier run still has its files.",
      input: {},
      run: async () => ids().map((id) => ({ id })),
    }),
    linkedOperation(scope, {
      name: "get",
      description: "Gives { id, running }, the runIds of its commands and services.",
      input: { id: z.string() },
      async run({ id }) {
        const running = [...(await boxFor(id)).commands.values()].filter(({ status }) => status === "running");
        return { id, running: running.map(({ runId }) => runId) };
      },
    }),
    linkedOperation(scope, {
      name: "destroy",
      description: "Stops a sandbox and deletes its files.",
      input: { id: z.string() },
      async run({ id }) {
        await destroy(await boxFor(id));
        return { destroyed: id };
      },
    }),
  ];
  const commands = commandOperations(scope, boxFor, { ...limits, network: grants.network });
  return {
    name: "local-sandbox",
    operations: [...lifecycle, ...commands, ...fileOperations(scope, boxFor)],
    resourceIds: ids,
    uncertainCreations: () => 0,
    close,
  };
}
