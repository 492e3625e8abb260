import type { WorkbookContents } from "../../spreadsheets/api.js";
import { readChart } from "../drawing/chart/read.js";
import type { Package, Part } from "../opc/package.js";
import { areaText, quoteSheet } from "../workbook/address.js";
import type { XmlElement } from "../xml/element.js";
import { areaUnder, drawingItems } from "./edit/drawings.js";
import { FILTER_NAME } from "./edit/formula-sites.js";
import { FORMAT_RULES, INPUT_RULES, refOf, ruleAreas } from "./edit/sheet-ranges.js";
import { tablesIn } from "./edit/table-editor.js";
import { WorkbookEditor } from "./edit/workbook-editor.js";

type Listed<Key extends keyof WorkbookContents> = Extract<WorkbookContents[Key], unknown[]>;

function chartsOn(sheet: string, owner: Part): Listed<"charts"> {
  const drawing = owner.related("drawing");
  return drawingItems(drawing, "c:chart", "cx:chart").flatMap(({ item, anchor }, index) => {
    const part = drawing?.relationship(item.attributes["r:id"])?.part;
    if (!part) return [];
    const [{ type, titles, series }, area] = [readChart(part), areaUnder(anchor)];
    const formula = (holder: XmlElement | undefined, ...names: string[]): string | undefined =>
      holder?.all(...names)[0]?.descendants("c:f", "cx:f")[0]?.text;
    const holders = part.xml.descendants("c:ser", "cx:data");
    const labels = formula(holders[0], "c:cat", "c:xVal", "cx:strDim");
    return {
      sheet,
      number: index + 1,
      type,
      ...(area && { at: areaText(area) }),
      ...(titles[0] && { title: titles[0] }),
      ...(labels && { labels }),
      series: holders.map((holder, at) => ({
        name: series[at]?.name ?? "",
        values: formula(holder, "c:val", "c:yVal", "cx:numDim") ?? "",
      })),
    };
  });
}

function pivotsOf(sheet: string, owner: Part): Listed<"pivots"> {
  return owner.allRelated("pivotTable").map((pivot) => {
    const {
      name,
      sheet: from,
      ref,
    } = pivot.related("pivotCacheDefinition")?.xml.child("x:cacheSource", "x:worksheetSource")?.attributes ?? {};
    const source = name ?? (from && ref ? `${quoteSheet(from)}!${ref}` : "outside its sheets");
    return {
      name: pivot.xml.attributes.name ?? "",
      sheet,
      at: pivot.xml.child("x:location")?.attributes.ref ?? "",
      source,
    };
  });
}

function rulesIn(sheet: string, root: XmlElement): Listed<"rules"> {
  return root.descendants(...FORMAT_RULES, ...INPUT_RULES).flatMap((holder) => {
    const isFormat = FORMAT_RULES.includes(holder.name);
    return (isFormat ? holder.all("x:cfRule", "x14:cfRule") : [holder]).map((rule) => {
      const formulas = rule.descendants("x:formula", "x:formula1", "x:formula2", "xm:f").map(({ text }) => text);
      const { type = "any", operator = "" } = rule.attributes;
      return {
        kind: isFormat ? "conditionalFormat" : "validation",
        sheet,
        at: ruleAreas(holder).map(areaText).join(" "),
        rule: [type, operator === type ? "" : operator, formulas.join(", ")].filter(Boolean).join(" "),
      };
    });
  });
}

/** What a workbook holds beside its cells. A list that would be empty is left out. */
export function workbookContents(file: Package): WorkbookContents {
  const book = new WorkbookEditor(file);
  const { names } = book;
  const each = <Item>(list: (sheet: string, part: Part) => Item[]): Item[] =>
    names.flatMap((name, index) => {
      const part = book.partOf(index);
      return part ? list(name, part) : [];
    });
  const lists = {
    tables: tablesIn(book).map((table) => ({
      name: table.name,
      sheet: book.nameOf(table.sheet),
      at: areaText(table.area),
      columns: table.columnNames,
      ...(table.hasTotals && { hasTotals: true }),
    })),
    names: book.definedNames.flatMap(({ attributes: { name = "", localSheetId }, text }) => {
      // Excel's own bookkeeping.
      if (name === FILTER_NAME || /^_xl(fn|pm|chart)/.test(name)) return [];
      return {
        name: name.replace("_xlnm.", ""),
        formula: text,
        ...(localSheetId && { sheet: names[Number(localSheetId)] }),
      };
    }),
    charts: each(chartsOn),
    pivots: each(pivotsOf),
    rules: book.sheets.flatMap((sheet) => rulesIn(book.nameOf(sheet), sheet.root)),
    filters: book.sheets.flatMap((sheet) => {
      const area = refOf(sheet.root.child("x:autoFilter"));
      return area ? { sheet: book.nameOf(sheet), at: areaText(area) } : [];
    }),
  };
  const filled = Object.entries(lists).filter(([, list]) => list.length > 0);
  return { ...Object.fromEntries(filled), ...(file.main.related("vbaProject") && { hasMacros: true }) };
}

/** More of one kind than this would bury the rest of a summary. */
const MAX_LISTED = 40;

/** The same, with each list cut short and what it leaves out counted. */
export function briefContents(file: Package): WorkbookContents {
  const contents: Record<string, unknown> = { ...workbookContents(file) };
  const unlisted: Record<string, number> = {};
  for (const [kind, list] of Object.entries(contents)) {
    if (Array.isArray(list) && list.length > MAX_LISTED) unlisted[kind] = list.splice(MAX_LISTED).length;
  }
  return { ...contents, ...(Object.keys(unlisted).length > 0 && { unlisted }) };
}
