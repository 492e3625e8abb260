import { randomUUID } from "node:crypto";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { directoryPersistence, directoryStore, s3Persistence, s3Store } from "foundry-workbench/persistence";

const { DATA_DIR, WORKBENCH_BUCKET: bucket, AWS_ENDPOINT_URL: endpoint } = process.env;

/** No more than this of an upload or a presented file is in memory at once. */
const PIECE_BYTES = 8 * 1024 * 1024;

export const dataDir = DATA_DIR || ".data";
const dir = join(dataDir, "workbench");
const client = endpoint ? { endpoint, forcePathStyle: true } : {};

/** One tree for each agent instance, across its conversations. */
export const persistence = bucket
  ? s3Persistence({ bucket, client, scope: "agent" })
  : directoryPersistence({ dir, scope: "agent" });

/** The same place, for transcripts, uploads and presented files. */
export const store = bucket ? s3Store({ bucket, client }) : directoryStore(dir);

/** Reads an object of any size. */
export async function* getStream(key: string): AsyncIterable<Uint8Array> {
  for (let offset = 0; ; offset += PIECE_BYTES) {
    const piece = await store.read(key, { offset, size: PIECE_BYTES });
    if (!piece) throw new Error(`the store has no ${key}`);
    yield piece;
    if (piece.length < PIECE_BYTES) return;
  }
}

/** Writes an object of any size, which appears whole or not at all. The store's own `put` takes only bytes. */
export async function putStream(key: string, size: number, pieces: AsyncIterable<Uint8Array>): Promise<void> {
  if (size <= PIECE_BYTES) return store.put(key, await buffer(pieces));
  if (bucket) {
    const { PutObjectCommand, S3Client } = await import("@aws-sdk/client-s3");
    // Some compatible servers reject the SDK's default checksums.
    const s3 = new S3Client({ ...client, requestChecksumCalculation: "WHEN_REQUIRED" });
    const Body = Readable.from(pieces, { objectMode: false });
    const failed = new Promise<never>((_, reject) => Body.once("error", reject));
    const sent = s3.send(new PutObjectCommand({ Bucket: bucket, Key: key, Body, ContentLength: size }));
    await Promise.race([sent, failed]).finally(() => s3.destroy());
    return;
  }
  const path = join(dir, key);
  const partial = join(dirname(path), `.${randomUUID()}.partial`);
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(partial, pieces, { flush: true });
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}
