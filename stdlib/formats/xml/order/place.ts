import { DRAWING_ORDER } from "./drawing.js";
import { SHEET_ORDER } from "./sheets.js";
import { SLIDE_ORDER } from "./slides.js";
import { WORD_ORDER } from "./word.js";

interface Named {
  name: string;
  children: readonly Named[];
}

/**
 * Parents, then their children in the schema's order. A child with no prefix has its first parent's, `a|b` come in
 * either order, and `*` is the place of all that aren't named.
 */
const ORDERS = new Map(
  Object.entries({ ...DRAWING_ORDER, ...SHEET_ORDER, ...SLIDE_ORDER, ...WORD_ORDER }).flatMap(([parents, order]) =>
    parents.split(" ").map((parent) => [parent, { prefix: parents.slice(0, parents.indexOf(":")), order }] as const),
  ),
);

const ranksByParent = new Map<string, Map<string, number>>();

function ranksIn(parent: string): Map<string, number> | undefined {
  const declared = ORDERS.get(parent);
  if (declared && !ranksByParent.has(parent)) {
    const full = (name: string): string => (/[:*]/.test(name) ? name : `${declared.prefix}:${name}`);
    const places = declared.order.split(/\s+/);
    ranksByParent.set(parent, new Map(places.flatMap((names, rank) => names.split("|").map((n) => [full(n), rank]))));
  }
  return ranksByParent.get(parent);
}

export function rankIn(parent: string, child: string): number | undefined {
  return ranksIn(parent)?.get(child);
}

/** The index at which a child belongs among a parent's. Where no order is declared, that is the end. */
export function placeFor(parent: Named, child: Named): number {
  const ranks = ranksIn(parent.name);
  if (!ranks) return parent.children.length;
  const rankOf = (each: Named): number | undefined => {
    // Alternatives stand in the place of what they hold.
    const held = each.name === "mc:AlternateContent" ? each.children[0]?.children[0] : undefined;
    return ranks.get(each.name) ?? (held && ranks.get(held.name)) ?? ranks.get("*");
  };
  const rank = rankOf(child);
  if (rank === undefined) throw new Error(`<${child.name}> has no declared place in <${parent.name}>`);
  let place = parent.children.length;
  for (let at = place - 1; at >= 0; at--) {
    const other = rankOf(parent.children[at] as Named);
    if (other === undefined) continue;
    if (other <= rank) break;
    place = at;
  }
  return place;
}
