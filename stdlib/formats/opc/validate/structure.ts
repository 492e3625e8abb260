// Rules on how a part's elements go together, in any format.
import { shown } from "../../../../src/support/arguments.js";
import { rankIn } from "../../xml/order/place.js";
import { type PartRule, REBUILD, type ReportFault } from "./rule.js";

/** The attributes that no two elements of a part may share, in any letter case. Office mends other ids by itself. */
const UNIQUE = new Map([
  ["rels:Relationship", { things: "relationships", attributes: ["Id"] }],
  ["types:Default", { things: "content types", attributes: ["Extension"] }],
  ["types:Override", { things: "content types", attributes: ["PartName"] }],
  ["x:sheet", { things: "sheets", attributes: ["sheetId", "name"] }],
  ["x:tableColumn", { things: "table columns", attributes: ["id", "name"] }],
  ["p:sldId", { things: "slides", attributes: ["id"] }],
  ["p:sldMasterId", { things: "masters", attributes: ["id"] }],
  ["p:sldLayoutId", { things: "layouts", attributes: ["id"] }],
  ["w:comment", { things: "comments", attributes: ["w:id"] }],
  ["w:footnote", { things: "footnotes", attributes: ["w:id"] }],
  ["w:endnote", { things: "endnotes", attributes: ["w:id"] }],
]);

export function uniqueIds(report: ReportFault): PartRule {
  const seen = new Set<string>();
  return {
    open(name, tag): void {
      const rule = UNIQUE.get(name);
      for (const attribute of rule?.attributes ?? []) {
        const value = tag.attribute(attribute.replace("w:", tag.prefix));
        if (value === undefined) continue;
        const key = `${name} ${attribute} ${name === "rels:Relationship" ? value : value.toLowerCase()}`;
        const word = attribute.replace(/^(w:|sheet)?id$/i, "id");
        if (seen.has(key))
          report("id", `gives two ${rule?.things} the same ${word}, ${shown(value)}`, "Give each its own.");
        seen.add(key);
      }
    },
  };
}

/** Excel, unlike Word, refuses a root whose children are out of the schema's order. */
export function orderedChildren(root: string, report: ReportFault): PartRule {
  let last = { name: "", rank: 0 };
  return {
    open(name, _tag, parent): void {
      const rank = parent === root ? rankIn(root, name) : undefined;
      if (rank === undefined) return;
      const [own, other] = [name, last.name].map((each) => each.replace("x:", ""));
      if (rank < last.rank) report("order", `has <${own}> after <${other}>`, `Put <${own}> first. ${REBUILD}`);
      last = { name, rank };
    },
  };
}

/** Word calls a file corrupt if a table cell doesn't end with a paragraph. */
export function closedCells(report: ReportFault): PartRule {
  let isClosed = true;
  return {
    open(name): void {
      if (name === "w:tc") isClosed = false;
    },
    close(name): void {
      if (name === "w:tc" && !isClosed)
        report("cell", "has a table cell that doesn't end with a paragraph", "Add an empty one.");
      if (name === "w:p" || name === "w:altChunk" || name === "w:tc") isClosed = true;
      else if (name === "w:tbl") isClosed = false;
    },
  };
}
