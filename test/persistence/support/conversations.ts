import { defineWorkingEnvironment } from "foundry-workbench";
import { foundryDataEnvironmentPersistence, openWorkspace } from "foundry-workbench/persistence";
import { cachedRemote, inMemoryFs, mountFs, withAccess } from "foundry-workbench/vfs";
import { contextOf } from "./stores.js";

/** Once `killAfter(n)` is called, n more calls succeed. The next takes effect but is never answered, and the rest fail. */
function killable(target, methods: string[]) {
  let left = Number.POSITIVE_INFINITY;
  for (const name of methods) {
    const original = target[name].bind(target);
    target[name] = async (...args) => {
      const remaining = left--;
      const result = remaining >= 0 && (await original(...args));
      if (remaining > 0) return result;
      throw new Error("killed");
    };
  }
  return (calls: number) => {
    left = calls;
  };
}

/** Each gives what one message needs of its store, as a new process would have it. */
export function inStore(place, { remoteMemory = false } = {}) {
  return async () => {
    const store = place.store();
    const killAfter = killable(store, ["read", "readTagged", "put", "swap", "list", "deleteAll"]);
    const workspace = await openWorkspace(store, "w");
    const memory = remoteMemory ? [{ at: "/memory", fs: await cachedRemote(store, { prefix: "memory" }) }] : [];
    const tree = remoteMemory ? mountFs([{ at: "/", fs: workspace.fs }, ...memory]) : workspace.fs;
    return { tree, snapshot: null, killAfter, refresh: () => workspace.refresh() };
  };
}

export function inFoundryData() {
  let kept = "null";
  return async () => {
    const data = {
      getWorkingEnvironmentSnapshot: async () => JSON.parse(kept),
      putWorkingEnvironmentSnapshot: async (_owner, snapshot) => {
        kept = JSON.stringify(snapshot);
      },
    };
    const killAfter = killable(data, Object.keys(data));
    const snapshot = await foundryDataEnvironmentPersistence().load(contextOf({ data }));
    return { tree: inMemoryFs(), snapshot, killAfter, refresh: async () => {} };
  };
}

/** Opens a message of one conversation as Foundry does, and leaves it to the test to drive. */
export async function openMessage(storage, conversationId: string, { rules = [], attachment = undefined }: any = {}) {
  const { tree, snapshot, killAfter, refresh } = await storage();
  const filesystem: any = withAccess(tree, { rules });
  const events: any[] = [];
  const source = { type: "base64", media_type: "text/csv", data: btoa(attachment ?? "") };
  const assembly = {
    ...contextOf({ conversationId }),
    request: { message: "Go" },
    messageText: "Go",
    messageInput: attachment ? [{ type: "document", name: "upload.csv", source }] : "Go",
    controls: { signal: new AbortController().signal, emit: (event) => events.push(event) },
  };
  const options = { filesystem, limits: { maxToolResponseBytes: 100_000, maxToolResponseLines: 2000 } };
  const env = await defineWorkingEnvironment({ options }).create({ assembly, snapshot } as any);
  const keeper = filesystem.findKeeper();
  const replies: string[] = [];
  return {
    ...{ env, filesystem, keeper, replies, refresh, killAfter },
    upload: events.find(({ type }) => type === "workbench.attachment")?.data.path,
    async call(name: string, input: object) {
      const { status, data, message } = await env.tools.find((tool) => tool.name === name).do(input);
      replies.push(`${data ?? ""}${message ?? ""}`);
      return status === "success";
    },
    async close() {
      await env.close().finally(() => keeper.abandon());
    },
  };
}
