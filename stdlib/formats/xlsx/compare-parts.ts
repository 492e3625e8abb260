// How two xlsx files differ outside their cells' values.
import type { Package } from "../opc/package.js";
import { addressOf, columnName } from "../workbook/address.js";
import { laterPlace, type SheetPair } from "../workbook/compare.js";
import { outerXml } from "../xml/write.js";
import { workbookContents } from "./contents.js";
import { shownIn } from "./edit/drawings.js";
import { frozenOn } from "./edit/panes.js";
import { WorkbookEditor } from "./edit/workbook-editor.js";
import { columnSpanAt, type XlsxSheet } from "./read-sheet.js";
import { readStyles } from "./read-styles.js";

/** Each thing that a workbook holds, by what it is called, with what there is to know of it. */
function inventory(file: Package, nameOf: (sheet: string) => string): Map<string, string> {
  const {
    tables = [],
    names = [],
    charts = [],
    pivots = [],
    rules = [],
    filters = [],
    hasMacros,
  } = workbookContents(file);
  const book = new WorkbookEditor(file);
  const found = new Map<string, string>();
  const add = (key: string, text: string | undefined | false): void => {
    if (text) found.set(key, found.has(key) ? `${found.get(key)}; ${text}` : text);
  };
  for (const { name, at, columns } of tables) add(`table ${name}`, `${at} (${columns.join(", ")})`);
  for (const { name, sheet, formula } of names) add(`name ${name}${sheet ? ` on ${nameOf(sheet)}` : ""}`, formula);
  for (const { sheet, number, type, series } of charts)
    add(`chart ${number} on ${nameOf(sheet)}`, `${type} of ${series.map(({ values }) => values).join(", ")}`);
  for (const { name, sheet, source } of pivots) add(`pivot table ${name} on ${nameOf(sheet)}`, `from ${source}`);
  for (const { kind, sheet, at, rule } of rules) add(`${kind} on ${nameOf(sheet)}`, `${at} ${rule}`);
  for (const { sheet, at } of filters) add(`filter on ${nameOf(sheet)}`, at);
  add("macros", hasMacros && "a project");
  for (const sheet of book.sheets) {
    const [on, { root, part }, frozen] = [`on ${nameOf(book.nameOf(sheet))}`, sheet, frozenOn(sheet)];
    const counted = (items: readonly unknown[] = []): string | false => items.length > 0 && `${items.length}`;
    add(`frozen panes ${on}`, frozen && `${frozen.rows} row(s), ${frozen.columns} column(s)`);
    add(`pictures ${on}`, counted(shownIn(part.related("drawing"), "xdr:pic")));
    add(`links ${on}`, counted(root.child("x:hyperlinks")?.children));
    for (const note of part.related("comments")?.xml.descendants("x:comment") ?? [])
      add(
        `notes ${on}`,
        note
          .descendants("x:t")
          .map(({ text }) => text)
          .join(""),
      );
    add(`page ${on}`, root.child("x:pageSetup")?.attributes.orientation === "landscape" && "landscape");
  }
  return found;
}

const MAX_QUOTED = 160;

/** Of two lists, only what the other lacks. */
function brief(text: string, other = ""): string {
  const shared = new Set(other.split("; "));
  const own =
    text
      .split("; ")
      .filter((item) => !shared.has(item))
      .join("; ") || "the rest";
  return own.length > MAX_QUOTED ? `${own.slice(0, MAX_QUOTED)}…` : own;
}

export function partDifferences(before: Package, after: Package, pairs: readonly SheetPair[]): string[] {
  const old = inventory(before, (name) => pairs.find((pair) => pair.before.name === name)?.after.name ?? name);
  const fresh = inventory(after, (name) => name);
  return [...new Set([...old.keys(), ...fresh.keys()])].flatMap((key) => {
    const [was, now] = [old.get(key), fresh.get(key)];
    if (was === now) return [];
    if (was && now) return `${key}: was ${brief(was, now)}, now ${brief(now, was)}`;
    return `${key} ${now ? "added" : "removed"}: ${brief(now ?? was ?? "")}`;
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
      ...(resized.length > 0 ? [`${now.name}: columns resized: ${resized.slice(0, 20).join(", ")}`] : []),
    ];
  });
}
