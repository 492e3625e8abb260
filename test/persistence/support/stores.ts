import { randomUUID } from "node:crypto";
import {
  directoryPersistence,
  directoryStore,
  openWorkspace,
  s3Persistence,
  s3Store,
} from "foundry-workbench/persistence";
import { onTestFinished, type TestContext } from "vitest";
import { useMinio } from "../../support/minio.js";
import { tempDir } from "../../support/temp.js";
import { startProxy } from "./proxy.js";

/** The long forms take many minutes. */
export const LONG = Boolean(process.env.WORKBENCH_LONG_TESTS);

export const KINDS = ["directory", "s3"] as const;

/** Call it at the top of a test file. The function that it returns gives an empty store of either kind. */
export function useStores() {
  const minio = useMinio();
  return async (kind: string, context: TestContext) =>
    placeAt(kind === "s3" ? { ...(await minio(context)), prefix: `tests/${randomUUID()}` } : { dir: tempDir() });
}

export function placeAt(spec) {
  /** Each has a cache of its own, as another process would. */
  const store = () => (spec.dir ? directoryStore(spec.dir) : s3Store(spec));
  return {
    spec,
    store,
    persistence: (options = {}) => (spec.dir ? directoryPersistence : s3Persistence)({ ...spec, ...options }),
    async open(id = "w", options = {}) {
      const workspace = await openWorkspace(store(), id, options);
      onTestFinished(() => workspace.close().catch(() => {}));
      return workspace;
    },
  };
}

export async function proxyTo(spec) {
  const proxy = await startProxy(spec);
  onTestFinished(proxy.close);
  return proxy;
}

/** A real client that alters each command before it is sent. */
export async function clientThat(spec, alter) {
  const { S3Client } = await import("@aws-sdk/client-s3");
  const client = new S3Client(spec.client);
  const send = client.send.bind(client);
  client.send = (command: any, options) => {
    alter(command);
    return send(command, options);
  };
  return client;
}

export function contextOf(ids = {}) {
  return { workspaceId: "acme", definitionId: "analyst", agentId: "a1", conversationId: "c1", runId: "r1", ...ids };
}

export async function writeTexts(fs, texts: Record<string, string>) {
  for (const [path, text] of Object.entries(texts)) await fs.write(path, Buffer.from(text));
}

/** Every file as text, with the random part of a conflict's name left out. */
export async function textsOf(fs) {
  const texts: Record<string, string> = {};
  for (const path of await fs.files()) {
    texts[path.replace(/\.conflict-\w{8}/, ".conflict")] = Buffer.from(await fs.read(path)).toString();
  }
  return texts;
}

export async function storedBytes(store) {
  return (await store.list("")).reduce((sum, { size }) => sum + size, 0);
}
