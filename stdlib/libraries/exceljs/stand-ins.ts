// What exceljs uses of four packages, which would bring a JavaScript deflate and much of Node's fs along.
import { createReadStream, rmSync } from "node:fs";
import { PassThrough, Readable, Transform, Writable } from "node:stream";
import { asBuffer } from "../../../src/support/bytes.js";
import { compress, writeZip, type ZipEntry } from "../../formats/zip/zip.js";
import { OpenedWorkbook } from "./opened.js";

/** Text is parsed in pieces of this size, so that rows come out as they are read. */
const PIECE_LENGTH = 64 * 1024;

function zipEntry(name: string, content: string | Uint8Array, base64?: boolean): ZipEntry {
  return compress(name.replace(/^\//, ""), base64 ? Buffer.from(content as string, "base64") : content);
}

export class jszip {
  readonly #entries: ZipEntry[] = [];

  static async loadAsync({ parts }: OpenedWorkbook): Promise<{ files: object[] }> {
    const content = (part: string | Uint8Array): string | Buffer => (typeof part === "string" ? part : asBuffer(part));
    return { files: Array.from(parts, ([name, read]) => ({ name, async: async () => content(read()) })) };
  }

  file(name: string, content: string | Uint8Array | ArrayBuffer, options?: { base64?: boolean }): void {
    this.#entries.push(
      zipEntry(name, content instanceof ArrayBuffer ? new Uint8Array(content) : content, options?.base64),
    );
  }

  async generateAsync(): Promise<Buffer> {
    // A part that is written twice, such as a theme, counts once.
    return asBuffer(writeZip([...new Map(this.#entries.map((entry) => [entry.name, entry])).values()]));
  }
}

type Source = string | Uint8Array | NodeJS.ReadableStream;

export function archiver(): object {
  const output = new PassThrough();
  const entries: Array<Promise<ZipEntry>> = [];
  const append = (source: Source, { name, base64 }: { name: string; base64?: boolean }): void => {
    const whole = typeof source === "string" || source instanceof Uint8Array;
    entries.push((whole ? Promise.resolve(source) : gather(source)).then((content) => zipEntry(name, content, base64)));
  };
  return Object.assign(output, {
    append,
    file: (path: string, options: { name: string }) => append(createReadStream(path), options),
    finalize: () =>
      Promise.all(entries).then(
        (all) => output.end(writeZip(all)),
        (error) => output.destroy(error),
      ),
  });
}

/** By `pipe`, which is all that exceljs's own streams do properly. */
function gather(source: NodeJS.ReadableStream): Promise<Buffer> {
  const chunks: Buffer[] = [];
  const sink = new Writable({
    write(chunk, _encoding, done): void {
      chunks.push(chunk);
      done();
    },
  });
  source.pipe(sink);
  return new Promise((resolve, reject) => {
    sink.on("finish", () => resolve(Buffer.concat(chunks)));
    if (source instanceof Readable) source.on("error", reject);
  });
}

function* pieces(read: () => string | Uint8Array): Generator<string | Uint8Array> {
  const content = read();
  for (let at = 0; at < content.length; at += PIECE_LENGTH) yield content.slice(at, at + PIECE_LENGTH);
}

/** Gives the sheets last, so that exceljs knows their strings and names when it meets them. */
function entriesOf(bytes: Uint8Array): Readable[] {
  const noStrings = (): string => "<sst/>";
  const parts = [...new Map([["xl/sharedStrings.xml", noStrings], ...new OpenedWorkbook(bytes, "the workbook").parts])];
  const rank = ([name]: [string, unknown]): number => Number(name.startsWith("xl/worksheets/"));
  return parts
    .sort((a, b) => rank(a) - rank(b))
    .map(([path, read]) => Object.assign(Readable.from(pieces(read)), { path, autodrain: () => {} }));
}

export const unzipper = {
  Parse(): Transform {
    const chunks: Buffer[] = [];
    return new Transform({
      readableObjectMode: true,
      transform(chunk, _encoding, done): void {
        chunks.push(chunk);
        done();
      },
      flush(done): void {
        try {
          for (const entry of entriesOf(Buffer.concat(chunks))) this.push(entry);
          done();
        } catch (error) {
          done(error as Error);
        }
      },
    });
  },
};

export const tmp = {
  setGracefulCleanup(): void {},
  file(use: (error: null, path: string, descriptor: null, remove: () => void) => void): void {
    const path = `/tmp/exceljs-${crypto.randomUUID()}.xml`;
    use(null, path, null, () => rmSync(path));
  },
};
