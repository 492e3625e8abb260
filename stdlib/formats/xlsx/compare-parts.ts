// How two xlsx files differ outside their cells' values.

import { clip, firstFew } from "../../../src/support/wording.js";
import type { Package } from "../opc/package.js";
import { addressOf, columnName } from "../workbook/address.js";
import { followed, laterPlace, type SheetPair } from "../workbook/compare.js";
import { outerXml } from "../xml/write.js";
import { workbookContents } from "./contents.js";
import { drawingItems } from "./edit/drawings.js";
import { frozenOn } from "./edit/panes.js";
import { WorkbookEditor } from "./edit/workbook-editor.js";
import { columnSpanAt, type XlsxSheet } from "./read-sheet.js";
import { readStyles } from "./read-styles.js";

/** One thing that a workbook holds beside its cells. */
interface Holding {
  /** What it is called, or what kind it is. */
  what: string;
  sheet?: string | undefined;
  text: string;
}

/** `follow` is given each address and formula, with the sheet that it is on. */
function inventory(file: Package, follow: (formula: string, sheet?: string) => string): Holding[] {
  const contents = workbookContents(file);
  const { tables = [], names = [], charts = [], pivots = [], rules = [], filters = [], hasMacros } = contents;
  const book = new WorkbookEditor(file);
  const found: Holding[] = [];
  const add = (what: string, sheet: string | undefined, text: string | undefined | false): void => {
    if (text) found.push({ what, sheet, text });
  };
  for (const { name, sheet, at, columns } of tables)
    add(`table ${name}`, sheet, `${follow(at, sheet)} (${columns.join(", ")})`);
  for (const { name, sheet, formula } of names) add(`name ${name}`, sheet, follow(formula));
  for (const { sheet, number, type, series } of charts)
    add(`chart ${number}`, sheet, `${type} of ${series.map(({ values }) => follow(values)).join(", ")}`);
  for (const { name, sheet, source } of pivots) add(`pivot table ${name}`, sheet, `from ${follow(source)}`);
  for (const { kind, sheet, at, rule } of rules) add(kind, sheet, follow(`${at} ${rule}`, sheet));
  for (const { sheet, at } of filters) add("filter", sheet, follow(at, sheet));
  add("macros", undefined, hasMacros && "a project");
  for (const sheet of book.sheets) {
    const [name, { root, part }, frozen] = [book.nameOf(sheet), sheet, frozenOn(sheet)];
    const counted = (items: readonly unknown[] = []): string | false => items.length > 0 && `${items.length}`;
    add("frozen panes", name, frozen && `${frozen.rows} row(s), ${frozen.columns} column(s)`);
    add("pictures", name, counted(drawingItems(part.related("drawing"), "xdr:pic")));
    add("links", name, counted(root.child("x:hyperlinks")?.children));
    for (const note of part.related("comments")?.xml.descendants("x:comment") ?? []) {
      const words = note.descendants("x:t").map(({ text }) => text);
      add("notes", name, words.join("").replace(/\s+/g, " "));
    }
    add("page", name, root.child("x:pageSetup")?.attributes.orientation === "landscape" && "landscape");
  }
  return found;
}

const MAX_QUOTED = 160;
const COLUMNS_LISTED = 20;

function brief(holdings: readonly Holding[]): string {
  const text = holdings.map(({ text }) => text).join("; ");
  return clip(text, MAX_QUOTED);
}

/** What only followed its cells is no difference, and nor is what went with a deleted sheet. */
export function partDifferences(before: Package, after: Package, pairs: readonly SheetPair[]): string[] {
  const pairOf = (sheet: string | undefined): SheetPair | undefined => pairs.find((pair) => pair.before.name === sheet);
  const moved = inventory(before, (formula, sheet) => followed(formula, pairOf(sheet), pairs));
  const titleOf = (what: string, sheet: string | undefined): string => (sheet ? `${what} on ${sheet}` : what);
  const changes = new Map<string, Record<"was" | "now", Holding[]>>();
  const note = (title: string, side: "was" | "now", holding: Holding): void => {
    const change = changes.get(title) ?? { was: [], now: [] };
    change[side].push(holding);
    changes.set(title, change);
  };
  const fresh = inventory(after, (formula) => formula);
  const [held, kept] = [new Set(fresh.map(({ what, sheet, text }) => titleOf(what, sheet) + text)), new Set<string>()];
  for (const [at, old] of inventory(before, (formula) => formula).entries()) {
    if (old.sheet !== undefined && !pairOf(old.sheet)) continue;
    const title = titleOf(old.what, pairOf(old.sheet)?.after.name);
    const same = [title + moved[at]?.text, title + old.text].find((each) => held.has(each));
    if (same) kept.add(same);
    else note(title, "was", old);
  }
  for (const each of fresh) {
    const title = titleOf(each.what, each.sheet);
    if (!kept.has(title + each.text)) note(title, "now", each);
  }
  return Array.from(changes, ([title, { was, now }]) => {
    if (was.length > 0 && now.length > 0) return `${title}: was ${brief(was)}, now ${brief(now)}`;
    return `${title} ${now.length > 0 ? "added" : "removed"}: ${brief([...was, ...now])}`;
  });
}

/** Each cell style in words that don't depend on how its file numbers things. */
function spelledStyles(file: Package): string[] {
  const part = file.main.related("styles");
  const formats = readStyles(part);
  const item = (list: string, id: string | undefined): string => {
    const own = part?.xml.child(list)?.children[Number(id ?? 0)];
    return own?.children.map(outerXml).sort().join("") ?? "";
  };
  return (part?.xml.child("x:cellXfs")?.children ?? []).map((style, index) => {
    const { fontId, fillId, borderId } = style.attributes;
    const alignment = Object.entries(style.child("x:alignment")?.attributes ?? {}).sort();
    return [
      formats[index]?.format,
      item("x:fonts", fontId),
      item("x:fills", fillId),
      item("x:borders", borderId),
      alignment,
    ].join();
  });
}

/** A line for each sheet on which cells that were there before look otherwise, and one for its widths. */
export function lookDifferences(before: Package, after: Package, pairs: readonly SheetPair[]): string[] {
  const [old, fresh] = [spelledStyles(before), spelledStyles(after)];
  return pairs.flatMap((pair) => {
    const [was, now] = [pair.before as XlsxSheet, pair.after as XlsxSheet];
    let [count, example, width] = [0, "", 0];
    was.rows.forEach((values, row) => {
      width = Math.max(width, values?.length ?? 0);
      values?.forEach((_, column) => {
        const to = laterPlace(pair, { row, column });
        if (!to || old[was.styles[row]?.[column] ?? 0] === fresh[now.styles[to.row]?.[to.column] ?? 0]) return;
        if (count++ === 0) example = addressOf(to);
      });
    });
    const widthOf = (sheet: XlsxSheet, column: number): number =>
      columnSpanAt(sheet, column)?.width ?? sheet.defaultWidth;
    const resized = Array.from({ length: width }, (_, column) => column).flatMap((column) => {
      const to = pair.columns.placeOf(column);
      return to !== undefined && Math.abs(widthOf(was, column) - widthOf(now, to)) > 0.1 ? columnName(to) : [];
    });
    return [
      ...(count > 0 ? [`${now.name}: ${count} cell(s) formatted otherwise, from ${example}`] : []),
      ...(resized.length > 0 ? [`${now.name}: columns resized: ${firstFew(resized, COLUMNS_LISTED)}`] : []),
    ];
  });
}
