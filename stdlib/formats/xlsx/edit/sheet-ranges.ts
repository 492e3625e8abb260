// The ranges that a sheet's XML holds outside its cells and formulas.
import { copierOf } from "../../formulas/tokens.js";
import { type Area, areaText, overlaps, parseArea, spanning } from "../../workbook/address.js";
import type { XmlElement } from "../../xml/element.js";
import type { SheetEditor } from "./sheet-editor.js";

/** Elements that the schema doesn't allow to be empty. */
const LISTS = new Set(
  `x:mergeCells x:hyperlinks x:dataValidations x:ignoredErrors x:protectedRanges x:cellWatches x:rowBreaks x:colBreaks
  x:cols x:sortState x:scenario x:scenarios x:extLst x:ext x14:conditionalFormattings x14:dataValidations x14:sparklines
  x14:sparklineGroups x14:ignoredErrors x14:protectedRanges`.split(/\s+/),
);
export const FORMAT_RULES = ["x:conditionalFormatting", "x14:conditionalFormatting"];
export const INPUT_RULES = ["x:dataValidation", "x14:dataValidation"];

/** Removes an element, with any list that it leaves empty. */
export function removeListed(item: XmlElement): void {
  const list = item.parent;
  item.remove();
  if (!list || !LISTS.has(list.name)) return;
  if (list.children.length === 0) removeListed(list.name === "x14:sparklines" ? (list.parent ?? list) : list);
  else if (list.attributes.count) list.set({ count: list.children.length });
}

export function addListed(root: XmlElement, name: string, item: XmlElement): void {
  const list = root.ensure(name).append(item);
  list.set({ count: list.children.length });
}

/** The cells that a rule or the like applies to. */
export function ruleAreas(rule: XmlElement): Area[] {
  const text = rule.attributes.sqref ?? rule.child("xm:sqref")?.text ?? "";
  return text.split(/\s+/).flatMap((each) => parseArea(each) ?? []);
}

/** With no cells, the rule is removed. */
export function setRuleAreas(rule: XmlElement, areas: readonly Area[]): void {
  const [text, holder] = [areas.map(areaText).join(" "), rule.child("xm:sqref")];
  if (text === ruleAreas(rule).map(areaText).join(" ")) return;
  if (areas.length === 0) removeListed(rule);
  else if (holder) holder.text = text;
  else rule.set({ sqref: text });
}

export function refOf(holder: XmlElement | undefined): Area | undefined {
  return parseArea(holder?.attributes.ref ?? "");
}

export function mergesOn({ root }: SheetEditor): Area[] {
  return root.child("x:mergeCells")?.children.flatMap((merge) => refOf(merge) ?? []) ?? [];
}

/** The cells that each pivot table on a sheet fills. */
export function pivotsOn({ part }: SheetEditor): Array<{ name: string; area: Area }> {
  return part.allRelated("pivotTable").flatMap(({ xml }) => {
    const area = refOf(xml.child("x:location"));
    return area ? { name: xml.attributes.name ?? "", area } : [];
  });
}

/** What is left of an area without another. */
function areaMinus(area: Area, cut: Area): Area[] {
  if (!overlaps(area, cut)) return [area];
  const middle = { ...area, top: Math.max(area.top, cut.top), bottom: Math.min(area.bottom, cut.bottom) };
  return [
    { ...area, bottom: cut.top - 1 },
    { ...middle, right: cut.left - 1 },
    { ...middle, left: cut.right + 1 },
    { ...area, top: cut.bottom + 1 },
  ].filter(({ top, left, bottom, right }) => top <= bottom && left <= right);
}

/** Takes an area out of every rule of these kinds. What is left of a rule goes on meaning the same. */
export function removeRules({ root }: SheetEditor, kinds: readonly string[], cut: Area): void {
  for (const rule of root.descendants(...kinds))
    resizeRule(
      rule,
      ruleAreas(rule).flatMap((area) => areaMinus(area, cut)),
    );
}

/** Gives a rule other cells. Its formulas are written for its first cell, so they follow that. */
export function resizeRule(rule: XmlElement, areas: readonly Area[]): void {
  const [before, after] = [ruleAreas(rule), areas].map((all) => all.length > 0 && all.reduce(spanning));
  for (const formula of rule.descendants("x:formula", "x:formula1", "x:formula2", "xm:f")) {
    if (before && after) formula.text = copierOf(formula.text)(after.top - before.top, after.left - before.left);
  }
  setRuleAreas(rule, areas);
}
