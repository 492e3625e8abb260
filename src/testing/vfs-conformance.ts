import { ok, rejects, deepStrictEqual as same } from "node:assert";
import { messageOf, WorkbenchError } from "../support/errors.js";
import type { Vfs } from "../vfs/types.js";

/** A tree broke the contract. `check` names the part. */
export class ConformanceError extends WorkbenchError {
  override name = "ConformanceError";
  readonly check: string;

  constructor(check: string, cause: unknown) {
    super(`the tree failed the check "${check}": ${messageOf(cause)}`, { cause });
    this.check = check;
  }
}

const put = (fs: Vfs, path: string, text = "x"): Promise<void> => fs.write(path, new TextEncoder().encode(text));
const get = async (fs: Vfs, path: string): Promise<string> => new TextDecoder().decode(await fs.read(path));
const names = async (fs: Vfs, path: string): Promise<string[]> =>
  (await fs.list(path)).map(({ kind, name }) => `${kind} ${name}`);
const refuses = (what: string, call: () => Promise<unknown>): Promise<void> =>
  rejects(async () => call(), `${what} must throw`);

const CHECKS: Record<string, (fs: Vfs) => Promise<void>> = {
  async "round trip"(fs) {
    await put(fs, "/a.txt", "héllo");
    await put(fs, "/empty.txt", "");
    same([await get(fs, "/a.txt"), await get(fs, "/empty.txt")], ["héllo", ""]);
  },
  async "implicit parents"(fs) {
    await put(fs, "/a/b/c.txt");
    same([(await fs.stat("/a"))?.kind, (await fs.stat("/a/b"))?.kind], ["dir", "dir"]);
  },
  async "normalised paths"(fs) {
    await put(fs, "/a//b/./../c.txt", "c");
    same(await get(fs, "/a/c.txt"), "c");
  },
  async "no escape from the root"(fs) {
    await refuses("a write above the root", () => put(fs, "/../a.txt"));
  },
  async overwrite(fs) {
    await put(fs, "/a.txt", "first");
    await put(fs, "/a.txt", "2nd");
    same(await get(fs, "/a.txt"), "2nd");
  },
  async "immediate children"(fs) {
    await put(fs, "/d/z/deep.txt");
    await put(fs, "/d/a.txt");
    same((await names(fs, "/d")).sort(), ["dir z", "file a.txt"]);
  },
  async "remove a file"(fs) {
    await put(fs, "/a.txt");
    await fs.rm("/a.txt");
    same(await fs.exists("/a.txt"), false);
  },
  async "remove a subtree"(fs) {
    await put(fs, "/d/e/a.txt");
    await put(fs, "/d2/a.txt");
    await fs.rm("/d");
    same(await Promise.all(["/d", "/d/e/a.txt", "/d2/a.txt"].map((path) => fs.exists(path))), [false, false, true]);
  },
  async stat(fs) {
    await put(fs, "/d/a.txt", "abc");
    const file = await fs.stat("/d/a.txt");
    same([file?.kind, file?.size, (await fs.stat("/d"))?.kind, await fs.stat("/missing")], ["file", 3, "dir", null]);
    ok(Number.isFinite(file?.mtime), "mtime must be a number");
  },
  async "empty directories"(fs) {
    await fs.mkdir("/d/e");
    await fs.mkdir("/d/e");
    same([await names(fs, "/d"), await names(fs, "/d/e")], [["dir e"], []]);
  },
  async "sorted files"(fs) {
    for (const path of ["/b.txt", "/a/z.txt", "/a.txt"]) await put(fs, path);
    await fs.mkdir("/empty");
    same([...(await fs.files())], ["/a.txt", "/a/z.txt", "/b.txt"]);
  },
  async "total size"(fs) {
    await put(fs, "/a.txt", "12345");
    await put(fs, "/d/b.txt", "123");
    same(await fs.totalSize(), 8);
    await put(fs, "/a.txt", "1");
    same(await fs.totalSize(), 4);
    await fs.rm("/d");
    same(await fs.totalSize(), 1);
  },
  async "no write through a file"(fs) {
    await put(fs, "/a.txt", "kept");
    await refuses("a write below a file", () => put(fs, "/a.txt/b.txt"));
    same(await get(fs, "/a.txt"), "kept");
  },
  async "missing files"(fs) {
    await refuses("a read of a missing file", () => fs.read("/missing"));
  },
  async "binary contents"(fs) {
    const every = Array.from({ length: 256 }, (_, byte) => byte);
    await fs.write("/a.bin", Uint8Array.from(every));
    same([...(await fs.read("/a.bin"))], every);
  },
};

/**
 * Checks a backend or layer against the nine-method contract, with a fresh, empty tree for each check. Returns the
 * names of the checks, or throws a `ConformanceError` at the first that fails.
 *
 * @example await runVfsConformance(() => new MyTree(), { skip: ["empty directories"] })
 */
export async function runVfsConformance(
  make: () => Vfs | Promise<Vfs>,
  { skip = [] }: { skip?: readonly string[] } = {},
): Promise<string[]> {
  const unknown = skip.find((name) => !Object.hasOwn(CHECKS, name));
  if (unknown !== undefined)
    throw new TypeError(`there is no check "${unknown}". They are: ${Object.keys(CHECKS).join("; ")}.`);
  const chosen = Object.entries(CHECKS).filter(([name]) => !skip.includes(name));
  for (const [name, check] of chosen) {
    const fs = await make();
    await check(fs).catch((error) => {
      throw new ConformanceError(name, error);
    });
  }
  return chosen.map(([name]) => name);
}
