import { type Command, Option } from "commander";
import {
  directoryStore,
  listWorkspaces,
  type ObjectStore,
  openWorkspace,
  s3Store,
  type Workspace,
} from "foundry-workbench/persistence";
import { someOf } from "../verbs/reply/budget.js";
import { UsageError } from "./exit.js";
import { progress } from "./output.js";

export interface StoreOptions {
  store: string;
  workspace: string;
  pathStyle?: boolean;
}

/** What `log` shows as the run, for the versions that we save. */
const RUN = "command-line";
/** An application's retention is not stored, and a save may start a collection. So only `gc` forgets versions. */
const FOR_EVER = Number.MAX_SAFE_INTEGER;

export function addStoreOptions(program: Command): void {
  const store = new Option("--store <place>", "a directory, or s3://bucket/prefix");
  const workspace = new Option("--workspace <id>", "which of the store's trees");
  program
    .addOption(store.default(".workbench").env("WORKBENCH_STORE"))
    .addOption(workspace.default("default").env("WORKBENCH_WORKSPACE"))
    .option("--path-style", "put the bucket in the URL's path, as MinIO needs");
}

export function storeOf({ store, pathStyle = false }: StoreOptions): ObjectStore {
  const [, bucket, prefix] = /^s3:\/\/([^/]+)(.*)$/i.exec(store) ?? [];
  if (bucket) return s3Store({ bucket, prefix, client: { forcePathStyle: pathStyle } });
  if (store !== "" && !/^(s3:|\w+:\/\/)/i.test(store)) return directoryStore(store);
  throw new UsageError(`--store must be a directory or s3://bucket/prefix, got ${JSON.stringify(store)}`);
}

/** Opens the workspace, which need not exist yet, and saves it after the work. */
export async function withWorkspace<Result>(
  options: StoreOptions,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  progress(`opening ${options.workspace} in ${options.store}`);
  const workspace = await openWorkspace(storeOf(options), options.workspace, {
    run: RUN,
    retentionMs: FOR_EVER,
    allowDamaged: true,
  });
  try {
    return await work(workspace);
  } finally {
    progress(`saving ${workspace.id}`);
    await workspace.close();
  }
}

/** The same for a workspace that must exist, so that a mistyped id doesn't pass for an empty tree. */
export function withStoredWorkspace<Result>(
  options: StoreOptions,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  return withWorkspace(options, async (workspace) => {
    if (workspace.version > 0) return work(workspace);
    const store = storeOf(options);
    const ids = await listWorkspaces(store);
    const wayOut =
      ids.length > 0
        ? `Pick one with --workspace: ${someOf(ids)}`
        : "It has none yet: check --store, or make one with put.";
    throw new Error(`${store.location} has no workspace ${JSON.stringify(workspace.id)}. ${wayOut}`);
  });
}
