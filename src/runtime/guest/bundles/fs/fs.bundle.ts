import { host } from "../host.js";
import { asBytes, encodingOf, withCallback } from "../values.js";
import { carryingOn, close, fstat, fsync, open, pathOf, read, write } from "./descriptors.js";
import * as directories from "./directories.js";
import { Dirent, Stats } from "./entries.js";
import * as files from "./files.js";
import { createReadStream, createWriteStream } from "./streams.js";

type Call = (...args: never[]) => unknown;

const { constants, exists, ...directoryCalls } = directories;

/** On a descriptor, both ways of writing a file carry on from its position. */
function writing(toPath: typeof files.writeFile): typeof files.writeFile {
  return (file, data, options) => {
    if (typeof file === "number") write(file, asBytes(data, "the data", encodingOf(options)));
    else toPath(file, data, options);
  };
}

const pathCalls = {
  ...directoryCalls,
  lstat: directories.stat,
  // The tree has no modes.
  chmod: directories.access,
  open,
  readFile: (file: unknown, options?: string) => files.readFile(pathOf(file), options),
  writeFile: writing(files.writeFile),
  appendFile: writing(files.appendFile),
  truncate: (file: unknown, length?: number) => files.truncate(pathOf(file), length),
};
const calls = { ...pathCalls, close, fstat, fsync, read, write };

function converted(source: Record<string, Call>, convert: (call: Call, name: string) => Call, suffix = ""): object {
  return Object.fromEntries(Object.entries(source).map(([name, call]) => [name + suffix, convert(call, name)]));
}

function promised(call: Call, name: string): Call {
  return (...args) => host.guard((async () => call(...args))(), `fs.${name}(…)`);
}

function fileHandle(path: unknown, flags?: string): object {
  const fd = open(path, flags);
  const methods = {
    close: () => close(fd),
    stat: () => fstat(fd),
    sync: () => fsync(fd),
    truncate: (length?: number) => calls.truncate(fd, length),
    readFile: (options?: string) => calls.readFile(fd, options),
    writeFile: (data: unknown, options?: string) => calls.writeFile(fd, data, options),
    appendFile: (data: unknown, options?: string) => calls.appendFile(fd, data, options),
    read: (buffer: Uint8Array, ...rest: unknown[]) => ({ bytesRead: read(fd, buffer, ...rest), buffer }),
    write: (buffer: unknown, ...rest: unknown[]) => ({ bytesWritten: write(fd, buffer, ...rest), buffer }),
  };
  return {
    fd,
    ...converted(methods, promised),
    createReadStream: (options?: string) => createReadStream(path, options),
    createWriteStream: (options?: string | object) =>
      createWriteStream(path, {
        ...carryingOn(fd),
        ...(typeof options === "string" ? { encoding: options } : options),
      }),
    readLines: () => require("node:readline").createInterface(createReadStream(path, "utf8")),
  };
}

const promises = {
  ...converted({ ...pathCalls, open: fileHandle }, promised),
  readFile: (path: unknown, options?: string) => host.guard(files.readFileLater(path, options), "fs.readFile(…)"),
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
