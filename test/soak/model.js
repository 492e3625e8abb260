export const MAX_VERSIONS = 2;

/** What a tenant's tree should hold, worked out without the product. */
export class Model {
  files = new Map();
  checkpoints = new Map();
  #stacks = { undo: new Map(), redo: new Map() };

  /** `text` is undefined for a removal. */
  change(path, text) {
    this.#stacks.redo.delete(path);
    this.#replace(path, text, "undo");
  }

  /** Returns false if there is nothing to undo or redo. */
  revert(stack, path) {
    const versions = this.#stacks[stack].get(path) ?? [];
    if (versions.length === 0) return false;
    this.#replace(path, versions.pop(), stack === "undo" ? "redo" : "undo");
    return true;
  }

  restore(name) {
    const kept = this.checkpoints.get(name);
    for (const path of new Set([...this.files.keys(), ...kept.keys()])) {
      if (this.files.get(path) !== kept.get(path)) this.change(path, kept.get(path));
    }
  }

  #replace(path, text, stack) {
    const versions = [...(this.#stacks[stack].get(path) ?? []), this.files.get(path)];
    this.#stacks[stack].set(path, versions.slice(-MAX_VERSIONS));
    if (text === undefined) this.files.delete(path);
    else this.files.set(path, text);
  }
}
