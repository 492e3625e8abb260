import * as disk from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { cachedRemote, hostDirectory, inMemoryFs, mountFs, withAccess, withMeta } from "foundry-workbench/vfs";
import { tempDir } from "../support/temp.js";

export const put = (fs, path, text = "x") => fs.write(path, new TextEncoder().encode(text));
export const get = async (fs, path) => new TextDecoder().decode(await fs.read(path));
export const names = async (fs, path) => (await fs.list(path)).map(({ name }) => name);
export const found = async (fs, query, options = {}) =>
  (await fs.searchSemantic(query, options)).map(({ path }) => path);
export const travelled = (value) => JSON.parse(JSON.stringify(value));

export async function filled(fs, files) {
  for (const [path, text] of Object.entries<string>(files)) await put(fs, path, text);
  return fs;
}

/** A store for `cachedRemote` that logs its calls. */
export function mapStore() {
  const objects = new Map();
  const calls: string[] = [];
  return {
    objects,
    calls,
    async get(key) {
      calls.push(`get ${key}`);
      return objects.get(key);
    },
    async put(key, bytes) {
      calls.push(`put ${key}`);
      objects.set(key, bytes);
    },
    async delete(key) {
      calls.push(`delete ${key}`);
      objects.delete(key);
    },
    async list(prefix) {
      calls.push(`list ${prefix}`);
      return [...objects]
        .filter(([key]) => key.startsWith(prefix))
        .map(([key, bytes]) => ({ key, size: bytes.length }));
    },
  };
}

/** The nine methods straight over a real directory. It shares no code with the trees under test. */
export function realDirectory(root = tempDir()): any {
  const at = (path) => {
    if (posix.normalize(path.slice(1)).startsWith("..")) throw new Error("above the root");
    return join(root, path);
  };
  const stat = async (path) => {
    const info = await disk.stat(at(path)).catch(() => null);
    if (!info) return null;
    return info.isFile() ? { kind: "file", size: info.size, mtime: info.mtimeMs } : { kind: "dir", size: 0, mtime: 0 };
  };
  const entries = async (path, recursive) =>
    Promise.all(
      (await disk.readdir(at(path), { recursive })).map(async (name) => {
        const { kind, size }: any = await stat(`${path}/${name}`);
        return { name, kind, size };
      }),
    );
  return {
    stat,
    read: async (path) => new Uint8Array(await disk.readFile(at(path))),
    async write(path, bytes) {
      await disk.mkdir(dirname(at(path)), { recursive: true });
      await disk.writeFile(at(path), bytes);
    },
    rm: (path) => disk.rm(at(path), { recursive: true }),
    mkdir: async (path) => void (await disk.mkdir(at(path), { recursive: true })),
    exists: async (path) => (await stat(path)) !== null,
    list: async (path) =>
      (await entries(path, false)).sort((a, b) => a.kind.localeCompare(b.kind) || a.name.localeCompare(b.name)),
    files: async () =>
      (await entries("/", true)).flatMap(({ kind, name }) => (kind === "file" ? [`/${name}`] : [])).sort(),
    totalSize: async () => (await entries("/", true)).reduce((sum, { size }) => sum + size, 0),
  };
}

const BACKENDS = {
  memory: () => inMemoryFs(),
  host: () => hostDirectory(tempDir()),
  remote: () => cachedRemote(mapStore(), { prefix: "tree/", maxCacheBytes: 16 }),
  foreign: () => realDirectory(),
  proxy: () => new Proxy(inMemoryFs(), {}),
};

const LAYERS = {
  mount: (fs) => mountFs([{ at: "/", fs }]),
  access: (fs) => withAccess(fs, { rules: [{ path: "/**/*.key", access: "none" }] }),
  meta: (fs) => withMeta(fs, { lexical: true }),
};

const orders = (items) =>
  items.flatMap((item) =>
    items.length === 1 ? [items] : orders(items.filter((other) => other !== item)).map((rest) => [item, ...rest]),
  );

/** Each backend bare, and under the three layers in each of their orders. */
export const STACKS: Array<[string, () => Promise<any>]> = Object.entries(BACKENDS).flatMap(([name, make]) =>
  [[], ...orders(Object.keys(LAYERS))].map((order): [string, () => Promise<any>] => [
    [name, ...order].join(" < "),
    async () => order.reduce((fs, layer) => LAYERS[layer](fs), await make()),
  ]),
);
