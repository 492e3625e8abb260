// What `fs.promises.open` gives, and the calls that take either a path or an open file.
import { asBytes, encodingOf } from "../values.js";
import * as descriptors from "./descriptors.js";
import * as files from "./files.js";
import { createReadStream, createWriteStream, type StreamOptions } from "./streams.js";

/** As in Node. */
const DEFAULT_READ_BYTES = 16 * 1024;

export function readFileOrRest(file: unknown, options?: string): Buffer | string {
  const fd = descriptors.descriptorOf(file);
  if (fd === undefined) return files.readFile(file, options);
  return files.inEncoding(descriptors.readRest(fd), descriptors.opened(fd, "read").path, options);
}

/** On an open file, both ways of writing carry on from its position. */
export function writing(toPath: typeof files.writeFile): typeof files.writeFile {
  return (file, data, options) => {
    const fd = descriptors.descriptorOf(file);
    if (fd === undefined) toPath(file, data, options);
    else descriptors.write(fd, asBytes(data, "the data", encodingOf(options)));
  };
}

/** The promised writes also take a list or a stream of pieces. */
export function writingPieces(toPath: typeof files.writeFile): (...args: Parameters<typeof toPath>) => Promise<void> {
  return async (file, data, options) => {
    const isPieces =
      typeof data === "object" &&
      data &&
      !ArrayBuffer.isView(data) &&
      (Symbol.iterator in data || Symbol.asyncIterator in data);
    if (!isPieces) return writing(toPath)(file, data, options);
    const pieces: Uint8Array[] = [];
    for await (const piece of data as Iterable<unknown>)
      pieces.push(new Uint8Array(asBytes(piece, "the data", encodingOf(options))));
    writing(toPath)(file, Buffer.concat(pieces), options);
  };
}

/** `promised` makes a table of calls asynchronous. */
export function fileHandle(
  fd: number,
  promised: (calls: Record<string, (...args: never[]) => unknown>) => object,
): object {
  const onThis = (options?: string | StreamOptions): StreamOptions => ({
    ...(typeof options === "string" ? { encoding: options } : options),
    fd,
  });
  const check = (): void => descriptors.fsync(fd);
  return {
    get fd(): number {
      return descriptors.isOpen(fd) ? fd : -1;
    },
    ...promised({
      close: () => (descriptors.isOpen(fd) ? descriptors.close(fd) : undefined),
      stat: () => descriptors.fstat(fd),
      sync: check,
      datasync: check,
      // The tree has no modes.
      chmod: check,
      truncate: (length?: number) => descriptors.ftruncate(fd, length),
      readFile: (options?: string) => readFileOrRest(fd, options),
      writeFile: (data: unknown, options?: string) => writingPieces(files.writeFile)(fd, data, options),
      appendFile: (data: unknown, options?: string) => writingPieces(files.appendFile)(fd, data, options),
      read(first?: Uint8Array | { buffer?: Uint8Array }, ...rest: unknown[]): object {
        const isBuffer = ArrayBuffer.isView(first);
        const buffer = isBuffer ? (first as Uint8Array) : (first?.buffer ?? Buffer.alloc(DEFAULT_READ_BYTES));
        return { bytesRead: descriptors.read(fd, buffer, ...(isBuffer ? rest : [first])), buffer };
      },
      write: (buffer: unknown, ...rest: unknown[]) => ({
        bytesWritten: descriptors.write(fd, buffer, ...rest),
        buffer,
      }),
      readv: (buffers: Uint8Array[], at?: number) => ({ bytesRead: descriptors.readv(fd, buffers, at), buffers }),
      writev: (buffers: Uint8Array[], at?: number) => ({ bytesWritten: descriptors.writev(fd, buffers, at), buffers }),
    }),
    createReadStream: (options?: string | StreamOptions) => createReadStream(null, onThis(options)),
    createWriteStream: (options?: string | StreamOptions) => createWriteStream(null, onThis(options)),
    readLines: (options?: StreamOptions) =>
      require("node:readline").createInterface(createReadStream(null, { encoding: "utf8", ...onThis(options) })),
  };
}
