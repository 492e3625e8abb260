import { type Blob, lengthOf, lengthOfAll } from "../format/blob.js";
import type { ChunkList } from "../format/chunk-list.js";
import type { Packs } from "./packs.js";

const MIB = 1024 * 1024;

/** How much of a file is asked for in one request, and how many requests are under way, once a reader keeps going. */
const RUN_BYTES = 4 * MIB;
const RUNS_AHEAD = 3;
/** A larger file would only push everything else out of the cache. */
const CACHED_FILE_BYTES = 32 * MIB;

/** Chunks that lie end to end in one pack. `at` is where the first is in its file. */
interface Run {
  readonly at: number;
  readonly chunks: Blob[];
  length: number;
}

/** A range of a chunked file, in order. It fetches further ahead the more has been read. */
export async function* readChunks(
  packs: Packs,
  { chunks, start, end }: ChunkList,
  { from, to, signal }: { from: number; to: number; signal?: AbortSignal | undefined },
): AsyncGenerator<Uint8Array> {
  const size = lengthOfAll(chunks);
  if (to <= start.length) return yield start.subarray(from, to);
  if (from >= size - end.length) return yield end.subarray(from - size + end.length, to - size + end.length);
  const runs = runsOf(chunks, from, to);
  const leaving = new AbortController();
  const leave = (): void => leaving.abort(signal?.reason);
  const fetches: Array<Promise<Uint8Array[]>> = [];
  signal?.throwIfAborted();
  signal?.addEventListener("abort", leave);
  try {
    for (const [index, run] of runs.entries()) {
      for (const next of runs.slice(index + fetches.length, index + 1 + Math.min(index, RUNS_AHEAD))) {
        fetches.push(packs.readRun(next.chunks, size <= CACHED_FILE_BYTES, leaving.signal));
        // Its failure is met when its turn comes.
        fetches.at(-1)?.catch(() => {});
      }
      let { at } = run;
      for (const bytes of (await fetches.shift()) ?? []) {
        yield bytes.subarray(Math.max(0, from - at), to - at);
        at += bytes.length;
      }
    }
  } finally {
    signal?.removeEventListener("abort", leave);
    leaving.abort();
  }
}

function runsOf(chunks: readonly Blob[], from: number, to: number): Run[] {
  const runs: Run[] = [];
  let at = 0;
  for (const chunk of chunks) {
    const [run, length] = [runs.at(-1), lengthOf(chunk)];
    const last = run?.chunks.at(-1);
    const follows = last?.pack === chunk.pack && last.offset + last.size === chunk.offset;
    if (at + length > from && at < to) {
      // Whoever reads a few lines stops in the first run.
      if (run && follows && run.length + length <= (runs.length === 1 ? MIB : RUN_BYTES)) {
        run.chunks.push(chunk);
        run.length += length;
      } else runs.push({ at, chunks: [chunk], length });
    }
    at += length;
  }
  return runs;
}
