import type { Package, Part } from "./package.js";
import { CONTENT_TYPES } from "./part-names.js";

/** Drops the parts that edits have cut off. One that nothing ever led to stays, unless it needs one that goes. */
export function pruneParts(file: Package): void {
  if (!file.parts.some((part) => part.changed)) return;
  const [original, kept] = [file.original(), file.reachable()];
  const before = original.reachable();
  const isCutOff = (part: Part | undefined): boolean => {
    if (!part || kept.has(part) || part.name === CONTENT_TYPES) return false;
    const stored = original.part(part.name);
    return !stored || before.has(stored);
  };
  const strays = file.parts.filter((part) => !kept.has(part));
  for (const part of strays.filter((each) => isCutOff(each) || each.relationships.some((to) => isCutOff(to.part))))
    file.drop(part);
}
