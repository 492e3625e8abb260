import type { Tree } from "../vfs/tree.js";

/** The newest are kept. */
const MAX_NOTICES = 50;

interface Notice {
  text: string;
  /** The paths that it names. It is withheld while one is fenced. */
  paths: readonly string[];
  told: boolean;
}

/** What the model should hear of, though none of its calls caused it: a conflict, or an attachment that was refused. */
export class Notices {
  private readonly tree: Tree;
  private notices: Notice[] = [];

  constructor(tree: Tree) {
    this.tree = tree;
  }

  add(text: string, paths: readonly string[] = []): void {
    this.notices = [...this.notices.slice(1 - MAX_NOTICES), { text, paths, told: false }];
  }

  all(): string[] {
    return this.visible().map(({ text }) => text);
  }

  /** Those that no reply has carried yet. */
  take(): string[] {
    const fresh = this.visible().filter(({ told }) => !told);
    for (const notice of fresh) notice.told = true;
    return fresh.map(({ text }) => text);
  }

  private visible(): Notice[] {
    return this.notices.filter(({ paths }) => paths.every((path) => this.tree.access(path) !== "none"));
  }
}
