import { paced } from "../../support/pace.js";
import { formatBytes } from "../../support/sizes.js";
import { assertTextFile, decodeText } from "../../support/text.js";
import { encodeBase64, exactBase64 } from "../../vfs/base64.js";
import { type GrepSpec, globFiles, grepFiles } from "../../vfs/find.js";
import { startOf, windowOf } from "../../vfs/large-text.js";
import { hasMeta } from "../../vfs/meta/capabilities.js";
import { normalizePath } from "../../vfs/paths.js";
import { copyPath, movePath } from "../../vfs/transfer.js";
import { type FnDefinition, PATH, SCOPE } from "./types.js";

const read: FnDefinition<{ path: string; encoding?: string; offset?: number; limit?: number }> = {
  description: "Read a file as text, or some of its lines. For a binary file, ask for base64.",
  parameters: {
    path: PATH,
    encoding: { type: "string", description: '"base64", or the name of a text encoding. Default UTF-8' },
    offset: { type: "integer", minimum: 1, description: "The first line, counting from 1" },
    limit: { type: "integer", minimum: 1, description: "How many lines" },
  },
  required: ["path"],
  resultShape: "string",
  async run({ path, encoding, offset, limit }, { tree, maxReadBytes, namespace }) {
    const isSliced = offset !== undefined || limit !== undefined;
    if (isSliced && encoding === "base64")
      throw new TypeError("offset and limit count lines, so they can't go with base64");
    const assertFits = (size: number, advice: string): void => {
      if (size <= maxReadBytes) return;
      throw new RangeError(
        `that is ${formatBytes(size)} of ${path}, and one read gives at most ${formatBytes(maxReadBytes)}. ${advice}`,
      );
    };
    if (!isSliced)
      assertFits(
        (await tree.stat(path))?.size ?? 0,
        `Read some lines with offset and limit, or use ${namespace}.grep.`,
      );
    const content = (await tree.open(normalizePath(path))).content.seen();
    if (encoding === "base64") return encodeBase64(await content.bytes());
    const bytes = await (isSliced ? startOf(content) : content.bytes());
    assertTextFile(bytes, { path, encoding, instead: 'Pass encoding: "base64" to get its bytes.' });
    if (!isSliced) return decodeText(bytes, { path, encoding });
    const lines = await (
      await windowOf(content, { path, encoding, first: offset ?? 1, count: limit ?? Infinity })
    ).text();
    assertFits(Buffer.byteLength(lines), "Give a smaller limit.");
    return lines;
  },
};

const ls: FnDefinition<{ path?: string }> = {
  description: "List a directory's own entries, directories first.",
  parameters: { path: { ...PATH, description: "Default /" } },
  required: [],
  resultShape: '{ name: string, kind: "file" | "dir", size: number }[]',
  run: ({ path = "/" }, { tree }) => tree.list(path),
};

const stat: FnDefinition<{ path: string }> = {
  description: "A path's kind, size and time of change, or null if nothing is there.",
  parameters: { path: PATH },
  required: ["path"],
  resultShape: '{ path: string, kind: "file" | "dir", size: number, mtime: number } | null',
  async run({ path }, { tree }) {
    const found = await tree.stat(path);
    return found && { path: normalizePath(path), ...found };
  },
};

const glob: FnDefinition<{ pattern: string; path?: string }> = {
  description: "Find files by name. * stays within a directory and ** crosses them, as in /inbox/**/*.csv.",
  parameters: { pattern: { type: "string" }, path: SCOPE },
  required: ["pattern"],
  resultShape: "string[]",
  run: ({ pattern, path }, { tree }) => globFiles(tree, pattern, path),
};

const grep: FnDefinition<GrepSpec> = {
  description: "Find the lines of text files that contain something.",
  parameters: {
    query: { type: "string", description: "Plain text, unless regex is true" },
    regex: { type: "boolean" },
    caseSensitive: { type: "boolean" },
    path: SCOPE,
    glob: { type: "string", description: "Only files that match, such as *.md" },
    contextLines: { type: "integer", minimum: 0, description: "Default 2" },
    limit: { type: "integer", minimum: 1, description: "Default 200" },
  },
  required: ["query"],
  resultShape: "{ path: string, line: number, text: string, context?: { before: string[], after: string[] } }[]",
  run: (spec, { tree }) => grepFiles(tree, spec),
};

const write: FnDefinition<{ path: string; content: string; encoding?: string }> = {
  description: "Create or replace a file. Its directories are made for you.",
  parameters: {
    path: PATH,
    content: { type: "string" },
    encoding: { type: "string", enum: ["utf8", "utf-8", "base64"] },
  },
  required: ["path", "content"],
  resultShape: "{ path: string, bytes: number }",
  changes: true,
  async run({ path, content, encoding }, { tree, provenance }) {
    const bytes =
      encoding === "base64"
        ? await paced(exactBase64(content.replace(/\s+/g, ""), "content"))
        : new TextEncoder().encode(content);
    await tree.write(path, bytes);
    const by = provenance();
    if (by && hasMeta(tree)) await tree.setMeta(path, {}, by);
    return { path: normalizePath(path), bytes: bytes.byteLength };
  },
};

const ON_ONE_PATH = {
  parameters: { path: PATH },
  required: ["path"],
  resultShape: "{ path: string }",
  changes: true,
} as const;

const mkdir: FnDefinition<{ path: string }> = {
  ...ON_ONE_PATH,
  description: "Make a directory and its parents.",
  run: ({ path }, { tree }) => tree.mkdir(path).then(() => ({ path })),
};

const rm: FnDefinition<{ path: string }> = {
  ...ON_ONE_PATH,
  description: "Remove a file, or a directory with everything in it.",
  run: ({ path }, { tree }) => tree.rm(path).then(() => ({ path })),
};

const ON_TWO_PATHS = {
  parameters: { from: PATH, to: { ...PATH, description: "The whole new path" } },
  required: ["from", "to"],
  resultShape: "{ from: string, to: string }",
  changes: true,
} as const;

const mv: FnDefinition<{ from: string; to: string }> = {
  ...ON_TWO_PATHS,
  description: "Move or rename a file or a directory.",
  run: ({ from, to }, { tree, provenance }) => movePath(tree, from, to, provenance()).then(() => ({ from, to })),
};

const cp: FnDefinition<{ from: string; to: string }> = {
  ...ON_TWO_PATHS,
  description: "Copy a file or a directory.",
  run: ({ from, to }, { tree }) => copyPath(tree, from, to).then(() => ({ from, to })),
};

export const FILE_FNS: Record<string, FnDefinition> = { read, ls, stat, glob, grep, write, mkdir, rm, mv, cp };
