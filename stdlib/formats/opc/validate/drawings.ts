import { shown } from "../../../../src/support/arguments.js";
import type { PartRule, ReportFault } from "./rule.js";

const COORDINATE = /^-?\d+$|^-?[\d.]+(mm|cm|in|pt|pc|pi)$/;
const LENGTH = /^\d+$/;
const SIZE_FIX = "Give x, y, w and h as numbers, with w and h not negative. A line that rises needs flipV: true.";

/** The values that scripts get wrong, and that Office won't read. */
const VALUES: ReadonlyArray<{ element: RegExp; attributes: string[]; valid: RegExp; what: string; fix: string }> = [
  { element: /^a:off$/, attributes: ["x", "y"], valid: COORDINATE, what: "position", fix: SIZE_FIX },
  { element: /^a:ext$/, attributes: ["cx", "cy"], valid: LENGTH, what: "size", fix: SIZE_FIX },
  { element: /^a:(gridCol|tr)$/, attributes: ["w", "h"], valid: COORDINATE, what: "cell size", fix: SIZE_FIX },
  {
    element: /^a:srgbClr$/,
    attributes: ["val"],
    valid: /^[\da-f]{6}$/i,
    what: "colour",
    fix: 'Give colours as six hex digits, such as "2B6CB0".',
  },
  {
    element: /^a:(rPr|defRPr|endParaRPr)$/,
    attributes: ["sz"],
    valid: /^[1-9]\d{2,4}$|^[1-3]\d{5}$|^400000$/,
    what: "font size, in hundredths of a point,",
    fix: "Give fontSize in points, from 1 to 4000.",
  },
  {
    element: /^a:prstGeom$/,
    attributes: ["prst"],
    valid: /^(?!(undefined|null|oval|circle|square|rectangle|roundedRectangle|arrow)$)[a-z][a-zA-Z\d]+$/,
    what: "shape type",
    fix: 'Take it from pptx.ShapeType, such as "rect", "roundRect" or "ellipse".',
  },
];

export function soundDrawings(report: ReportFault): PartRule {
  let [columns, row, cells] = [0, 0, 0];
  return {
    open(name, tag): void {
      if (!name.startsWith("a:")) return;
      if (name === "a:tbl") [columns, row] = [0, 0];
      else if (name === "a:gridCol") columns++;
      else if (name === "a:tr") [row, cells] = [row + 1, 0];
      else if (name === "a:tc") cells++;
      const rule = VALUES.find((each) => each.element.test(name));
      const values = rule?.attributes.map((attribute) => tag.attribute(attribute));
      const bad = values?.find((value) => value !== undefined && !rule?.valid.test(value));
      if (rule && bad !== undefined) report(rule.what, `has the ${rule.what} ${shown(bad)}`, rule.fix);
    },
    close(name): void {
      if (name !== "a:tr" || cells === columns) return;
      const fix = 'Give every row a cell for each column, with "" for an empty one.';
      report("table", `has a table of ${columns} columns whose row ${row} has ${cells}`, fix);
    },
  };
}
