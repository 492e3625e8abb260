import { buffer } from "node:stream/consumers";
import { createGunzip, gzipSync } from "node:zlib";
import { createTarDecoder, packTar } from "modern-tar";
import { ArchiveError, type NewEntry, type StoredEntry } from "./entries.js";

/** A tgz has no list of contents, so all of it is expanded just to be listed. This bounds time, not memory. */
const MAX_EXPANDED_MB = 1024;
const END_MARKER_BYTES = 1024;
const CHUNK_BYTES = 256 * 1024;

function streamOf(bytes: Uint8Array, gzipped: boolean, path: string): ReadableStream<Uint8Array> {
  const source = gzipped ? createGunzip({ chunkSize: CHUNK_BYTES }).end(bytes) : [bytes];
  async function* chunks(): AsyncGenerator<Uint8Array> {
    let expanded = 0;
    for await (const chunk of source) {
      expanded += chunk.length;
      if (expanded > MAX_EXPANDED_MB * 2 ** 20) {
        throw new ArchiveError(`${path} expands to more than ${MAX_EXPANDED_MB} MB. Ask for it in smaller pieces.`);
      }
      yield chunk;
    }
    // Some writers leave the end marker out. A file that is cut short uses some of this one up, and is still refused.
    yield new Uint8Array(END_MARKER_BYTES);
  }
  return ReadableStream.from(chunks());
}

export async function* readTar(bytes: Uint8Array, path: string, gzipped: boolean): AsyncGenerator<StoredEntry> {
  for await (const { header, body } of streamOf(bytes, gzipped, path).pipeThrough(createTarDecoder({ strict: true }))) {
    const directory = header.type === "directory";
    // A sparse file is stored without its holes, so it would come out with other contents.
    const sparse = header.pax?.["GNU.sparse.name"];
    let taken = false;
    yield {
      name: sparse ?? header.name,
      bytes: header.size,
      directory,
      ...(!directory && header.type !== "file" && { link: true }),
      async read(): Promise<Uint8Array> {
        if (sparse)
          throw new ArchiveError(`${sparse} in ${path} is a sparse file. Ask for a tar made without --sparse.`);
        taken = true;
        return buffer(body);
      },
    };
    if (!taken) await body.cancel();
  }
}

export async function writeTar(entries: readonly NewEntry[], gzipped: boolean): Promise<Uint8Array> {
  const tar = await packTar(
    entries.map(({ name, mtime, bytes }) => ({
      header: {
        name: bytes ? name : `${name}/`,
        type: bytes ? "file" : "directory",
        size: bytes?.length ?? 0,
        mtime: new Date(mtime),
        // Only a pax record says that a name is UTF-8.
        ...(/[^ -~]/.test(name) && { pax: { path: name } }),
      },
      ...(bytes && { body: bytes }),
    })),
  );
  return gzipped ? gzipSync(tar) : tar;
}
