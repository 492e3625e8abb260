import { createHash } from "node:crypto";

export interface Random {
  /** From `least` to `most`, both included. */
  int(least: number, most: number): number;
  pick<Item>(items: readonly Item[]): Item;
  shuffled<Item>(items: readonly Item[]): Item[];
}

/** The same seed and topic give the same draws on every machine. Each topic has a stream of its own. */
export function randomFor(seed: number, topic: string): Random {
  let draws = 0;
  const next = (): number => createHash("sha256").update(`${seed}/${topic}/${draws++}`).digest().readUInt32BE();
  const int = (least: number, most: number): number => least + (next() % (most - least + 1));
  return {
    int,
    pick: <Item>(items: readonly Item[]) => items[int(0, items.length - 1)] as Item,
    shuffled: (items) =>
      items
        .map((item) => ({ item, key: next() }))
        .sort((a, b) => a.key - b.key)
        .map(({ item }) => item),
  };
}
