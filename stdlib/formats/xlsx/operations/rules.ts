import * as z from "zod/mini";
import { shown, wholeBetween } from "../../../../src/support/arguments.js";
import { addressOf, areaText, cornerOf, fixedReference } from "../../workbook/address.js";
import { entryAt } from "../../workbook/entries.js";
import { DateValue, serialOf } from "../../workbook/values.js";
import { element } from "../../xml/build.js";
import type { Attributes, XmlElement } from "../../xml/element.js";
import { addListed, FORMAT_RULES, INPUT_RULES, removeRules } from "../edit/sheet-ranges.js";
import { colorElement } from "../edit/style-sheet.js";
import type { WorkbookEditor } from "../edit/workbook-editor.js";
import { overlayFields } from "./looks.js";
import { storedFormula } from "./names.js";
import { cellsName, colorField, flag, locate, target, textField, workbookOperation } from "./operation.js";

/** Excel's limit on a list that is written out, and on a message. */
const MAX_TEXT = 255;
/** Excel's own light red, with dark red text. */
const USUAL_HIGHLIGHT = { fill: "#FFC7CE", color: "#9C0006" };
const COMPARISONS = { above: "greaterThan", below: "lessThan", equals: "equal", between: "between" } as const;

const bound = z.union([z.number(), z.string(), z.date()]);
const range = z.optional(z.tuple([bound, bound]));

/** A number, a date or text, as a formula spells it. */
function literal({ date1904 }: WorkbookEditor, given: z.output<typeof bound> | boolean): string {
  const { value } = entryAt("", { row: 0, column: 0 }, given);
  if (value instanceof DateValue) return `${serialOf(value, date1904)}`;
  return typeof value === "string" ? `"${value.replaceAll('"', '""')}"` : `${value}`.toUpperCase();
}

/** The one of these fields that was given. */
function chosen<Fields extends object>(fields: Fields): keyof Fields {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined && value !== false);
  if (given[0] && given.length === 1) return given[0][0] as keyof Fields;
  throw new TypeError(`give one of ${Object.keys(fields).join(", ")}.`);
}

function scale(name: "x:colorScale" | "x:dataBar", colors: readonly string[]): XmlElement {
  const stops = [{ type: "min" }, ...(colors.length === 3 ? [{ type: "percentile", val: 50 }] : []), { type: "max" }];
  return element(name, {}, [
    stops.map((stop) => element("x:cfvo", stop)),
    colors.map((color) => colorElement("x:color", color)),
  ]);
}

export const conditionalFormat = workbookOperation(
  '{ op: "conditionalFormat", sheet: "Costs", at: "C2:C40", above: 1000, fill: "#FFC7CE" }',
  {
    ...target,
    ...overlayFields,
    above: z.optional(bound),
    below: z.optional(bound),
    equals: z.optional(bound),
    between: range,
    contains: textField,
    top: z.optional(wholeBetween(1, 1000)),
    bottom: z.optional(wholeBetween(1, 1000)),
    duplicates: flag,
    formula: textField,
    colorScale: z.optional(z.array(colorField).check(z.minLength(2), z.maxLength(3))),
    dataBar: z.optional(colorField),
    remove: flag,
  },
  (job, given) => {
    const { book } = job;
    const { above, below, equals, between, contains, top, bottom, duplicates, formula, colorScale, dataBar, remove } =
      given;
    const kind = chosen({
      above,
      below,
      equals,
      between,
      contains,
      top,
      bottom,
      duplicates,
      formula,
      colorScale,
      dataBar,
      remove,
    });
    const cells = locate(book, given);
    const { sheet, area } = cells;
    if (kind === "remove") {
      removeRules(sheet, FORMAT_RULES, area);
      return `removed the conditional formats of ${cellsName(book, cells)}`;
    }
    const { format, bold, italic, underline, strike, color, fill } = given;
    const own = { format, bold, italic, underline, strike, color, fill };
    const look = Object.values(own).some((value) => value !== undefined) ? own : USUAL_HIGHLIGHT;
    const rule = (attributes: Attributes, formulas: string[] = []): XmlElement =>
      element(
        "x:cfRule",
        { ...attributes, dxfId: book.styles.overlay(look) },
        formulas.map((text) => element("x:formula", {}, text)),
      );
    const made = (): XmlElement => {
      if (colorScale || dataBar)
        return element(
          "x:cfRule",
          { type: kind },
          scale(colorScale ? "x:colorScale" : "x:dataBar", colorScale ?? [dataBar ?? ""]),
        );
      if (formula !== undefined)
        return rule({ type: "expression" }, [storedFormula(job, formula, book.indexOf(sheet), cornerOf(area))]);
      if (duplicates) return rule({ type: "duplicateValues" });
      if (top ?? bottom) return rule({ type: "top10", rank: top ?? bottom, bottom: bottom && 1 });
      if (contains === undefined) {
        const key = kind as keyof typeof COMPARISONS;
        return rule(
          { type: "cellIs", operator: COMPARISONS[key] },
          [given[key] ?? []].flat().map((each) => literal(book, each)),
        );
      }
      const search = `NOT(ISERROR(SEARCH("${contains.replace(/[~*?]/g, "~$&").replaceAll('"', '""')}",${addressOf(cornerOf(area))})))`;
      return rule({ type: "containsText", operator: "containsText", text: contains }, [search]);
    };
    // As in Excel, the newest rule comes first.
    for (const old of sheet.root.descendants("x:cfRule", "x14:cfRule")) {
      if (old.attributes.priority) old.set({ priority: Number(old.attributes.priority) + 1 });
    }
    sheet.root.add(element("x:conditionalFormatting", { sqref: areaText(area) }, made().set({ priority: 1 })));
    return `put a conditional format on ${cellsName(book, cells)}`;
  },
);

export const validation = workbookOperation(
  '{ op: "validation", sheet: "Tasks", at: "C2:C200", list: ["Open", "Done"] }',
  {
    ...target,
    list: z.optional(z.union([z.array(z.union([z.string(), z.number()])).check(z.minLength(1)), z.string()])),
    between: range,
    whole: flag,
    formula: textField,
    message: z.optional(z.string().check(z.maxLength(MAX_TEXT))),
    remove: flag,
  },
  (job, { list, between, formula, remove, whole, message, ...given }) => {
    const { book } = job;
    chosen({ list, between, formula, remove });
    const cells = locate(book, given);
    const { sheet, area } = cells;
    // A cell can have only one.
    removeRules(sheet, INPUT_RULES, area);
    if (remove) return `removed the validation of ${cellsName(book, cells)}`;
    let [type, formulas] = ["list", [""]];
    if (typeof list === "string") {
      const source = locate(book, { sheet: book.nameOf(sheet), at: list });
      if (source.area.top < source.area.bottom && source.area.left < source.area.right)
        throw new RangeError(`${shown(list)} must be one row or one column.`);
      formulas = [fixedReference(book.nameOf(source.sheet), source.area)];
    } else if (list) {
      const text = list.join(",");
      if (text.length > MAX_TEXT || list.some((item) => `${item}`.includes(","))) {
        throw new RangeError(
          `a list that is written out has no commas and at most ${MAX_TEXT} characters. Put it in cells, and give list: "Lists!A1:A20".`,
        );
      }
      formulas = [`"${text.replaceAll('"', '""')}"`];
    } else if (between) {
      formulas = between.map((each) => literal(book, each));
      if (formulas.some((text) => text.startsWith('"')))
        throw new TypeError(`between must be two numbers or two dates, got ${shown(between)}.`);
      type = typeof between[0] !== "number" ? "date" : whole ? "whole" : "decimal";
    } else [type, formulas] = ["custom", [storedFormula(job, formula ?? "", book.indexOf(sheet), cornerOf(area))]];
    const attributes = { type, allowBlank: 1, showErrorMessage: 1, error: message, sqref: areaText(area) };
    addListed(
      sheet.root,
      "x:dataValidations",
      element(
        "x:dataValidation",
        attributes,
        formulas.map((text, at) => element(`x:formula${at + 1}`, {}, text)),
      ),
    );
    return `put a validation on ${cellsName(book, cells)}`;
  },
);
