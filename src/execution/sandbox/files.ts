import { posix } from "node:path";
import * as z from "zod/mini";
import { someText, wholeNumber } from "../../verbs/verb.js";
import { fromBase64 } from "../../vfs/base64.js";
import { CHUNK_BYTES, SMALL_CHUNK_BYTES } from "../copy.js";
import { linkedOperation, OperationError, type OperationScope } from "../operation.js";
import type { Operation } from "../types.js";
import type { ShellBox } from "./box.js";
import { HOME } from "./confine.js";

const MAX_TEXT_CHARACTERS = 65_536;
const TYPES: Record<string, string> = { f: "file", d: "directory", l: "symlink" };

// Each script gets the path as $1, and gives the faults below by their exit codes.
const FAULTS: Record<number, [code: string, fault: string]> = {
  90: ["not_found", "does not exist in the sandbox."],
  91: ["is_directory", "is a directory."],
  92: ["invalid_path", "is not an ordinary file."],
  93: ["not_directory", "is not a directory."],
  94: ["not_found", "is in a folder that does not exist. Pass createParents: true."],
  95: ["is_directory", "is a directory. Pass options: { recursive: true }."],
};
const EXISTS = '[ -e "$1" ] || [ -L "$1" ] || exit 90';
const IS_FILE = '[ ! -d "$1" ] || exit 91; [ -f "$1" ] || [ ! -e "$1" ] || exit 92';
const READ = `${EXISTS}; ${IS_FILE}; stat -Lc %s "$1" &&
  dd if="$1" bs=64K iflag=skip_bytes,count_bytes skip="$2" count="$3" status=none`;
const WRITE = `${IS_FILE}; if [ "$3" = true ]; then mkdir -p "$2" || exit; fi; [ -d "$2" ] || exit 94
  if [ "$4" = true ]; then cat >> "$1"; else cat > "$1"; fi`;
const LIST = `${EXISTS}; [ -d "$1" ] || exit 93; set -o pipefail
  find -H "$1" -mindepth 1 -maxdepth 1 -printf '%f/%y/%s\\0' | sort -z | sed -zn "$2,$3p"`;
const REMOVE = `${EXISTS}; [ "$2" = true ] || [ -L "$1" ] || [ ! -d "$1" ] || exit 95; rm -rf "$1"`;

export function sandboxPath(path: string): string {
  return posix.resolve(HOME, path);
}

/** The contract's file operations. */
export function fileOperations(scope: OperationScope, boxFor: (id: string) => Promise<ShellBox>): Operation[] {
  type Place = { id: string; path: string };
  async function run(
    at: Place,
    script: [string, ...unknown[]],
    signal: AbortSignal,
    input?: Uint8Array,
  ): Promise<Buffer> {
    const [text, ...args] = script;
    const box = await boxFor(at.id);
    const done = await box.chore([text, sandboxPath(at.path), ...args.map(String)], signal, input);
    if (done.exitCode === 0) return done.stdout.bytes();
    const said = `could not be used: ${String(done.stderr.bytes().subarray(0, 500)).trim() || done.status}`;
    const [code, fault] = FAULTS[done.exitCode ?? 0] ?? ["failed", said];
    throw new OperationError(code, `${at.path} ${fault}`);
  }
  async function write(at: Place, bytes: Uint8Array, how: Flags, signal: AbortSignal): Promise<object> {
    if (bytes.length > CHUNK_BYTES) throw new OperationError("limit", "one call writes at most 4 MiB. Use append.");
    await run(at, [WRITE, posix.dirname(sandboxPath(at.path)), how.createParents, how.append], signal, bytes);
    return { path: at.path, bytes: bytes.length };
  }
  const place = { id: z.string(), path: someText };
  const flag = z.optional(z.boolean());
  const offset = z.optional(wholeNumber(0));

  return [
    linkedOperation(scope, {
      name: "listFiles",
      description: "Gives { entries: [{ name, type, size }], nextOffset? } for one folder.",
      input: {
        id: z.string(),
        path: z.optional(someText),
        options: z.optional(z.strictObject({ offset, limit: z.optional(wholeNumber(1, 1000)) })),
      },
      async run({ id, path = ".", options: { offset = 0, limit = 200 } = {} }, { signal }) {
        const lines = String(await run({ id, path }, [LIST, offset + 1, offset + limit + 1], signal)).split("\0");
        const entries = lines.slice(0, -1).map((line) => {
          const [name, type = "", size] = line.split("/");
          return { name, type: TYPES[type] ?? "other", size: Number(size) };
        });
        return { entries: entries.slice(0, limit), ...(entries.length > limit && { nextOffset: offset + limit }) };
      },
    }),
    linkedOperation(scope, {
      name: "readFile",
      description: "Gives a chunk of a file: { base64, totalBytes, nextOffset? }. To read text, exec cat or head.",
      input: {
        ...place,
        options: z.optional(z.strictObject({ offset, length: z.optional(wholeNumber(1, CHUNK_BYTES)) })),
      },
      async run({ options: { offset = 0, length = SMALL_CHUNK_BYTES } = {}, ...at }, { signal }) {
        const printed = await run(at, [READ, offset, length], signal);
        const start = printed.indexOf("\n") + 1;
        const [totalBytes, end] = [Number(printed.toString("latin1", 0, start)), offset + printed.length - start];
        return { base64: printed.toString("base64", start), totalBytes, ...(end < totalBytes && { nextOffset: end }) };
      },
    }),
    linkedOperation(scope, {
      name: "writeFile",
      description: "Writes up to 4 MiB of bytes.",
      input: { ...place, options: z.strictObject({ base64: z.string(), createParents: flag, append: flag }) },
      run: async ({ options, ...at }, { signal }) =>
        write(at, await fromBase64(options.base64, "base64"), options, signal),
    }),
    linkedOperation(scope, {
      name: "writeText",
      description: "Writes a text file.",
      input: { ...place, text: z.string().check(z.maxLength(MAX_TEXT_CHARACTERS)), createParents: flag },
      run: ({ text, createParents, ...at }, { signal }) => write(at, Buffer.from(text), { createParents }, signal),
    }),
    linkedOperation(scope, {
      name: "removeFile",
      description: "Removes a file, or with recursive a folder.",
      input: { ...place, options: z.optional(z.strictObject({ recursive: flag })) },
      async run({ options, ...at }, { signal }) {
        await run(at, [REMOVE, options?.recursive], signal);
        return { removed: at.path };
      },
    }),
  ];
}

interface Flags {
  createParents?: boolean | undefined;
  append?: boolean | undefined;
}
