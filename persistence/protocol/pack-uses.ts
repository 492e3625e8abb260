import { type Blob, type PackUse, usesOf } from "../format/blob.js";
import { eachBlob } from "../format/rows.js";
import { eachPage, type TablePage } from "./pages.js";

/** For each pack, the bytes that some pages refer to, counted at each mention. Or how a commit changes that. */
export class PackUses {
  readonly bytes: Map<string, number>;

  constructor(uses: Iterable<PackUse> = []) {
    this.bytes = new Map(uses);
  }

  /** What a page refers to: its rows' contents, and the pages just below it. */
  async add({ rows, links }: TablePage, sign = 1): Promise<void> {
    const count = (blob: Blob): void => this.addAll(usesOf(blob), sign);
    for (const { blob } of links) count(blob);
    await eachBlob(rows, count);
  }

  /** Fetches every page of a table. */
  addTable(root: TablePage, sign = 1): Promise<void> {
    return eachPage(root, (page) => this.add(page, sign));
  }

  addAll(uses: Iterable<PackUse>, sign = 1): void {
    for (const [pack, bytes] of uses) {
      const total = (this.bytes.get(pack) ?? 0) + sign * bytes;
      if (total === 0) this.bytes.delete(pack);
      else this.bytes.set(pack, total);
    }
  }
}
