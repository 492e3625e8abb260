// Access rules as part of a tree's bookkeeping, so that whoever opens it without the application can obey them.
import { Layer } from "../layer.js";
import type { Tree } from "../tree.js";
import type { Json } from "../types.js";
import { withAccess } from "./index.js";
import type { AccessPolicy } from "./policy.js";

/** Its value is a list of policies, all of which apply. */
export const RULES_RECORD = { shelf: "notes", key: "access-rules" };

async function storedRules(tree: Tree): Promise<Json> {
  return (await tree.record(RULES_RECORD.shelf, RULES_RECORD.key))?.value ?? [];
}

export async function storeRules(tree: Tree, policies: readonly AccessPolicy[]): Promise<void> {
  const text = JSON.stringify(policies);
  if (JSON.stringify(await storedRules(tree)) === text) return;
  await tree.apply({ records: [{ ...RULES_RECORD, record: { value: JSON.parse(text) } }] });
}

/** A tree under the rules that are stored in it, as of the last `update`. */
export class ObeyingTree extends Layer {
  private readonly bare: Tree;
  private obeyed: Json | undefined;

  constructor(bare: Tree) {
    super(bare);
    this.bare = bare;
  }

  /** Throws if the rules are malformed, so that they are never taken for none. */
  async update(): Promise<void> {
    const rules = await storedRules(this.bare);
    if (rules === this.obeyed) return;
    this.inner = (rules as unknown as AccessPolicy[]).reduce<Tree>(
      (tree, policy) => withAccess(tree, policy),
      this.bare,
    );
    this.obeyed = rules;
  }
}
