import { shown } from "../../../../src/support/arguments.js";
import { ooxmlKind } from "../../opc/kind.js";
import { Package, type Part } from "../../opc/package.js";
import { savePackage } from "../../opc/save.js";
import { propertyTexts } from "../../text/properties.js";
import type { Replacer } from "../../text/replace-text.js";
import { contains, parseArea, unquoteSheet } from "../../workbook/address.js";
import type { XmlElement } from "../../xml/element.js";

/** Whether a value is a word, or a number such as a year that serves as a label. */
function isLabel(value: XmlElement): boolean {
  const numbers = value.ancestor("c:numCache", "c:numLit", "cx:numDim");
  if (!numbers) return true;
  return (
    numbers.ancestor("c:cat") !== undefined && /^(General|0)$/.test(numbers.child("c:formatCode")?.text ?? "General")
  );
}

/** A number stays a number, or stays as it is. */
function replaceNumber(value: XmlElement | undefined, replacer: Replacer): void {
  const [text = ""] = replacer.replace([value?.text ?? ""]);
  if (value && /^-?\d+(\.\d+)?$/.test(text)) value.text = text;
}

function replaceInSheets(book: Package, formulas: string[], replacer: Replacer, warn: (text: string) => void): void {
  const { main } = book;
  for (const { attributes } of main.xml.descendants("x:sheet")) {
    const { name = "", "r:id": id } = attributes;
    if (replacer.replace([name])[0] !== name)
      warn(
        `a chart's workbook still has a sheet named ${shown(name)}. chartData with keepWorkbook: false gives it a new workbook.`,
      );
    const areas = formulas.flatMap((formula) => {
      const at = formula.lastIndexOf("!");
      return (unquoteSheet(formula.slice(0, at)) === name && parseArea(formula.slice(at + 1))) || [];
    });
    for (const cell of main.relationship(id)?.part?.xml.descendants("x:c") ?? []) {
      const { t: type = "n", r: address = "" } = cell.attributes;
      const [value, place] = [cell.child("x:v"), parseArea(address)];
      const isLabelled =
        type === "n" && place && areas.some((area) => contains(area, { row: place.top, column: place.left }));
      if (!value || (type !== "str" && !isLabelled)) continue;
      const before = value.text;
      if (isLabelled) replaceNumber(value, replacer);
      else [value.text = ""] = replacer.replace([before]);
      // Its formula would bring the old text back.
      if (value.text !== before && cell.child("x:f")) {
        cell.removeAll("x:f");
        for (const link of main.relationships) if (link.type === "calcChain") main.unlink(link.id);
      }
    }
  }
}

function replaceInWorkbook(part: Part, formulas: string[], replacer: Replacer, warn: (text: string) => void): void {
  const book = Package.open(part.bytes(), `${part.file.path}'s ${part.name}`);
  for (const { xml: root } of [...book.reachable()].filter(({ name }) => name.endsWith(".xml"))) {
    for (const text of root.descendants("x:si", "x:is", "x:text")) {
      const runs = text.descendants("x:t").filter((run) => !run.ancestor("x:rPh"));
      for (const [at, replaced] of replacer.replace(runs.map((run) => run.text)).entries()) {
        if (runs[at] && runs[at].text !== replaced) runs[at].set({ "xml:space": "preserve" }).text = replaced;
      }
    }
    // Excel requires a table's columns to be named as its header cells are.
    for (const column of root.descendants("x:tableColumn"))
      column.set({ name: replacer.replace([column.attributes.name ?? ""])[0] });
  }
  replaceInSheets(book, formulas, replacer, warn);
  for (const each of propertyTexts(book)) [each.text = ""] = replacer.replace([each.text]);
  if (book.parts.some(({ changed }) => changed)) part.replace(savePackage(book));
}

/**
 * Replaces text in a chart's labels and series' names, and in its workbook. Each series has its own copy of the labels,
 * so all but the first go through `uncounted`. Gives the workbook, if it is one that could be edited.
 */
export function replaceInChart(
  chart: Part,
  replacer: Replacer,
  uncounted: Replacer,
  warn: (text: string) => void,
): Part | undefined {
  const seen = new Set<string>();
  const formulas: string[] = [];
  for (const value of chart.xml.descendants("c:v", "c:name", "cx:v", "cx:pt").filter(isLabel)) {
    const key = `${(value.name === "cx:pt" ? value : value.parent)?.attributes.idx} ${value.text}`;
    const chosen = seen.has(key) ? uncounted : replacer;
    seen.add(key);
    // A label such as a year may be a number in its cell, though the chart keeps it as text.
    formulas.push(value.ancestor("c:numRef", "c:strRef", "c:multiLvlStrRef")?.child("c:f")?.text ?? "");
    if (value.ancestor("c:numCache", "c:numLit")) replaceNumber(value, chosen);
    else [value.text = ""] = chosen.replace([value.text]);
  }
  const book = chart.related("package");
  if (!book || ooxmlKind(book.bytes()) !== "xlsx" || /\.xlsb$/i.test(book.name)) return undefined;
  replaceInWorkbook(book, [...new Set(formulas)], uncounted, warn);
  return book;
}
