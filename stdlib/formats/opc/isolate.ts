import { posix } from "node:path";
import { element } from "../xml/build.js";
import type { Part } from "./package.js";
import { relationshipsOwner, resolveTarget } from "./part-names.js";

/**
 * If the part is a list of relationships, writes it afresh, so that each leads to a part of the package by the shortest
 * way, or else nowhere. `mostClimbs` is how many folders that way may go up. False for any other part.
 */
export function keepRelationshipsInside(listing: Part, mostClimbs: number): boolean {
  const owner = relationshipsOwner(listing.name);
  if (owner === undefined) return false;
  const entries = listing.xml.children.map(({ attributes: { Id, Type, Target = "", TargetMode } }) => {
    const part = TargetMode === "External" ? undefined : listing.file.part(resolveTarget(owner, Target));
    const route = part && posix.relative(posix.join("/", posix.dirname(owner)), posix.join("/", part.name));
    const isInside = route && !/[:\\]|%(?!20)/.test(route) && !route.startsWith("../".repeat(mostClimbs + 1));
    return element("rels:Relationship", {
      Id,
      Type,
      ...(isInside ? { Target: route } : { Target: "#", TargetMode: "External" }),
    });
  });
  listing.replace(element("rels:Relationships", {}, entries));
  return true;
}
