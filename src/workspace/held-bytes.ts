import { Turns } from "../support/slots.js";
import { joinedParts } from "../vfs/append.js";
import type { Content } from "../vfs/content.js";
import { ScratchFile } from "../vfs/scratch-file.js";

/** Of what one environment has written. */
const MAX_HELD_BYTES = 64 * 1024 * 1024;
/** A smaller content takes about as much memory on the disk as off it. */
const LEAST_BYTES = 512;
/** A scratch file is freed only when all that is in it is unused, so none grows much past this. */
const SCRATCH_FILE_BYTES = 256 * 1024 * 1024;

interface Held {
  content: WeakRef<Content>;
  offset: number;
  size: number;
}

/** A stored tree may be far larger than the host's memory, so all but its latest writes are moved to the disk. */
export class HeldBytes {
  /** Oldest first. */
  private readonly queue = new Set<Held>();
  /** Appends in a row share one buffer, which is counted once. */
  private readonly byBuffer = new WeakMap<ArrayBufferLike, Held>();
  private readonly turns = new Turns();
  private size = 0;
  private file: WeakRef<ScratchFile> | undefined;

  async add(written: Content): Promise<void> {
    const content = joinedParts(written).at(-1) as Content;
    const { held } = content;
    if (!held || held.length < LEAST_BYTES) return;
    const earlier = this.byBuffer.get(held.buffer);
    if (earlier?.offset === held.byteOffset && this.queue.delete(earlier)) this.size -= earlier.size;
    const entry = { content: new WeakRef(content), offset: held.byteOffset, size: held.length };
    this.byBuffer.set(held.buffer, entry);
    this.queue.add(entry);
    this.size += entry.size;
    if (this.size > MAX_HELD_BYTES) await this.turns.take(() => this.moveOldest());
  }

  private async moveOldest(): Promise<void> {
    for (const entry of this.queue) {
      if (this.size <= MAX_HELD_BYTES) return;
      const content = entry.content.deref();
      const bytes = content?.held;
      if (content && bytes) {
        const last = this.file?.deref();
        const file = last && last.size < SCRATCH_FILE_BYTES ? last : await ScratchFile.create();
        this.file = new WeakRef(file);
        content.source = file.from(await file.add(bytes));
      }
      if (this.queue.delete(entry)) this.size -= entry.size;
    }
  }
}
