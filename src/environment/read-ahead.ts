import type { FilesAhead, ReadAhead } from "../runtime/types.js";
import type { Content } from "../vfs/content.js";
import { ancestors, childPath, dirname, normalizePath } from "../vfs/paths.js";
import type { Tree } from "../vfs/tree.js";
import type { VfsEntry } from "../vfs/types.js";
import { isGenerated } from "../workspace/generated-files.js";
import type { Session } from "../workspace/session.js";

/** Most scripts read a few files, and are sent no others. */
const READS_BEFORE_GUESSING = 8;
/** Sending a file along costs about a twentieth of asking for it, so wrong guesses stay cheap. */
const FILES_PER_READ = 4;
const MAX_BATCH_FILES = 1000;
const MAX_BATCH_BYTES = 1024 * 1024;
/** A larger file takes longer to move than to ask for. */
const MAX_FILE_BYTES = 32 * 1024;
/** In one run. What is never read stays in the script's memory. */
const MAX_BYTES = 32 * 1024 * 1024;

/**
 * Guesses that a script which reads many small files will read their neighbours too. Only what is in memory is sent,
 * and a file counts as read only when the worker says that it was.
 */
export class NeighbourFiles implements ReadAhead {
  private readonly tree: Tree;
  private readonly session: Session;
  private readonly send: (files: FilesAhead | null) => void;
  private readonly listings = new Map<string, Promise<Iterator<VfsEntry, undefined>>>();
  /** No file is sent twice. */
  private readonly sent = new Map<string, Content>();
  /** The files that the worker may still use, and the directories above them. */
  private readonly pending = new Set<string>();
  private stops: Array<() => void> | undefined;
  private forgotten = 0;
  private reads = 0;
  private bytes = 0;

  constructor(tree: Tree, session: Session, send: (files: FilesAhead | null) => void) {
    this.tree = tree;
    this.session = session;
    this.send = send;
  }

  async after(path: string): Promise<void> {
    if (++this.reads < READS_BEFORE_GUESSING || this.bytes >= MAX_BYTES) return;
    const dir = dirname(normalizePath(path));
    if (!this.tree.keepsByReference(dir)) return;
    this.stops ??= [this.tree.subscribe(this.hear), this.session.subscribe(this.hear)];
    const { forgotten } = this;
    const files = await this.gather(dir);
    if (files.length === 0 || this.forgotten > forgotten) return;
    this.send({
      paths: files.map((file) => file.path),
      sizes: files.map((file) => file.bytes.length),
      bytes: Buffer.concat(files.map((file) => file.bytes)),
    });
  }

  used(paths: readonly string[]): void {
    for (const path of paths) {
      const content = this.sent.get(path);
      if (content) this.session.noteRead(path, content);
      this.pending.delete(path);
      this.reads++;
    }
  }

  close(): void {
    for (const stop of this.stops ?? []) stop();
    this.stops = [];
  }

  private async gather(dir: string): Promise<Array<{ path: string; bytes: Uint8Array }>> {
    const { tree, session } = this;
    const listed = this.listings.get(dir) ?? session.stored.children(dir).then((entries) => entries.values());
    this.listings.set(dir, listed);
    const listing = await listed;
    for (const above of [...ancestors(dir), dir]) this.pending.add(above);
    const files = [];
    const mostBytes = this.bytes + MAX_BATCH_BYTES;
    for (
      let left = Math.min(this.reads * FILES_PER_READ, MAX_BATCH_FILES);
      left > 0 && this.bytes < mostBytes;
      left--
    ) {
      const entry = listing.next().value;
      if (!entry) break;
      const path = childPath(dir, entry.name);
      const isView = isGenerated(path) || path.endsWith(".d.ts");
      const isSmall = entry.kind === "file" && entry.size <= MAX_FILE_BYTES;
      if (!isSmall || isView || session.inputs.has(path) || !tree.keepsByReference(path)) continue;
      this.pending.add(path);
      const { content } = await session.stored.open(path);
      if (!content.held || content.size > MAX_FILE_BYTES) continue;
      this.sent.set(path, content);
      this.bytes += content.size;
      files.push({ path, bytes: content.held });
    }
    return files;
  }

  private readonly hear = (changed: readonly string[]): void => {
    if (!changed.some((path) => this.pending.has(path))) return;
    this.pending.clear();
    this.forgotten++;
    this.send(null);
  };
}
