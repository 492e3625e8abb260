import { type Content, sha256 } from "../../src/vfs/content.js";
import { randomName } from "../format/names.js";
import type { Blob } from "../format/rows.js";
import type { Packs } from "./packs.js";

/** One request's worth: a tree of small files is read in few requests, and reading ahead wastes little. */
export const PACK_BYTES = 4 * 1024 * 1024;
const CONCURRENT_UPLOADS = 4;

/** What one commit's tries have put in the store. Nothing else refers to it until that commit lands. */
export class Uploads {
  /** By hash, the contents whose packs are complete, for a later try to use. */
  readonly blobs = new Map<string, Blob>();
  /** The hashes of those that were uploaded because the stored copy is damaged. */
  readonly repairs = new Set<string>();
  /** Contents that appends made from stored ones, with where each was put. */
  readonly grown = new Map<Content, Blob>();
  private readonly packs: Packs;
  private readonly sent = new Map<string, Promise<void>>();

  constructor(packs: Packs) {
    this.packs = packs;
  }

  writer(seqSeen: number): PackWriter {
    return new PackWriter(seqSeen, (pack, bytes) => {
      const upload = this.packs.put(pack, bytes);
      this.sent.set(
        pack,
        upload.catch(() => {}),
      );
      return upload;
    });
  }

  /** For a commit that can no longer land. What can't be deleted now is left to collection. */
  async discard(): Promise<void> {
    await Promise.all(this.sent.values());
    if (this.sent.size > 0) await this.packs.deleteAll([...this.sent.keys()]).catch(() => {});
    for (const all of [this.sent, this.blobs, this.repairs, this.grown]) all.clear();
  }
}

/** Fills packs with blobs, and uploads each as it fills. Its blobs may be referred to once `finish` resolves. */
export class PackWriter {
  private readonly seqSeen: number;
  private readonly upload: (pack: string, bytes: Uint8Array) => Promise<void>;
  private readonly uploads: Array<Promise<void>> = [];
  private pack: string;
  private parts: Uint8Array[] = [];
  private size = 0;

  constructor(seqSeen: number, upload: (pack: string, bytes: Uint8Array) => Promise<void>) {
    this.seqSeen = seqSeen;
    this.upload = upload;
    this.pack = randomName(seqSeen);
  }

  async add(bytes: Uint8Array, hash?: string): Promise<Blob> {
    if (bytes.length === 0) return { hash: await sha256(bytes), pack: "", offset: 0, size: 0 };
    while (this.size > 0 && this.size + bytes.length > PACK_BYTES) await this.endPack();
    const place = { pack: this.pack, offset: this.size, size: bytes.length };
    this.parts.push(bytes);
    this.size += bytes.length;
    return { hash: hash ?? (await sha256(bytes)), ...place };
  }

  async endPack(): Promise<void> {
    const [first, ...others] = this.parts;
    if (!first) return;
    const upload = this.upload(this.pack, others.length === 0 ? first : Buffer.concat(this.parts));
    this.uploads.push(upload);
    this.pack = randomName(this.seqSeen);
    this.parts = [];
    this.size = 0;
    if (this.uploads.length >= CONCURRENT_UPLOADS) await this.uploads.shift();
  }

  async finish(): Promise<void> {
    await this.endPack();
    await Promise.all(this.uploads);
  }
}
