import type { TreeFile } from "../formats/image/open.js";

/**
 * What an engine made of the file that it read last. The `describe` verb, the checks and `grep` each call it in turn
 * about the same bytes.
 */
export class LastFile<Value> {
  private last: (TreeFile & { value: Value }) | undefined;

  known({ path, bytes }: TreeFile): Value | undefined {
    const { last } = this;
    return last?.path === path && Buffer.compare(last.bytes, bytes) === 0 ? last.value : undefined;
  }

  read(file: TreeFile, make: () => Value): Value {
    const known = this.known(file);
    if (known) return known;
    // Dropped first, so that two large files are never held at once.
    this.last = undefined;
    this.last = { ...file, value: make() };
    return this.last.value;
  }
}
