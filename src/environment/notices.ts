import type { Tree } from "../vfs/tree.js";

/** The newest are kept. */
const MAX_NOTICES = 50;

interface Notice {
  text: string;
  /** The paths that it names. It is withheld while one is fenced. */
  paths: readonly string[];
  told: boolean;
  /** Whether it is among the warnings too, after a reply has carried it. */
  lasts: boolean;
}

/** What the model should hear of, though none of its calls caused it: a conflict, or an attachment that was refused. */
export class Notices {
  private readonly tree: Tree;
  private notices: Notice[] = [];

  constructor(tree: Tree) {
    this.tree = tree;
  }

  add(text: string, paths: readonly string[] = []): void {
    this.keep({ text, paths, told: false, lasts: true });
  }

  /** For what can be put right, and so is looked for in the tree itself. */
  addOnce(text: string, paths: readonly string[]): void {
    this.keep({ text, paths, told: false, lasts: false });
  }

  lasting(): string[] {
    return this.visible()
      .filter(({ lasts }) => lasts)
      .map(({ text }) => text);
  }

  /** Those that no reply has carried yet. */
  take(): string[] {
    const fresh = this.visible().filter(({ told }) => !told);
    for (const notice of fresh) notice.told = true;
    return fresh.map(({ text }) => text);
  }

  private keep(notice: Notice): void {
    this.notices = [...this.notices.slice(1 - MAX_NOTICES), notice];
  }

  private visible(): Notice[] {
    return this.notices.filter(({ paths }) => paths.every((path) => this.tree.access(path) !== "none"));
  }
}
