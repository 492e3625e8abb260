import { host } from "../host.js";
import { withCallback } from "../values.js";
import {
  close,
  descriptorOf,
  fstat,
  fsync,
  ftruncate,
  open,
  read,
  readv,
  renameWithOpenFiles,
  write,
  writev,
} from "./descriptors.js";
import * as directories from "./directories.js";
import { Dirent, Stats } from "./entries.js";
import * as files from "./files.js";
import { fileHandle, readFileOrRest, writing, writingPieces } from "./handle.js";
import { createReadStream, createWriteStream } from "./streams.js";

type Call = (...args: never[]) => unknown;

const { constants, exists, ...directoryCalls } = directories;

const pathCalls = {
  ...directoryCalls,
  lstat: directories.stat,
  // The tree has no modes.
  chmod: directories.access,
  open,
  rename: renameWithOpenFiles,
  readFile: readFileOrRest,
  writeFile: writing(files.writeFile),
  appendFile: writing(files.appendFile),
  truncate: (file: unknown, length?: number) =>
    typeof file === "number" ? ftruncate(file, length) : files.truncate(file, length),
};
const calls = { ...pathCalls, close, fstat, fsync, fdatasync: fsync, ftruncate, read, readv, write, writev };

function converted(source: Record<string, Call>, convert: (call: Call, name: string) => Call, suffix = ""): object {
  return Object.fromEntries(Object.entries(source).map(([name, call]) => [name + suffix, convert(call, name)]));
}

function promised(call: Call, name: string): Call {
  return (...args) => host.guard((async () => call(...args))(), `fs.${name}(…)`);
}

const promises = {
  ...converted(
    {
      ...pathCalls,
      open: (path: unknown, flags?: string) => fileHandle(open(path, flags), (methods) => converted(methods, promised)),
      writeFile: writingPieces(files.writeFile),
      appendFile: writingPieces(files.appendFile),
      readFile: (file: unknown, options?: string) =>
        descriptorOf(file) === undefined ? files.readFileLater(file, options) : readFileOrRest(file, options),
    },
    promised,
  ),
  async *glob(...args: Parameters<typeof directories.glob>): AsyncGenerator<string> {
    yield* directories.glob(...args);
  },
  constants,
};

export default {
  ...converted(calls, withCallback),
  ...converted(calls, (call) => call, "Sync"),
  exists: (path: unknown, callback: (found: boolean) => void) => queueMicrotask(() => callback(exists(path))),
  existsSync: exists,
  createReadStream,
  createWriteStream,
  constants,
  promises,
  Dirent,
  Stats,
};
