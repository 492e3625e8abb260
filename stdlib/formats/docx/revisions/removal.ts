// Taking things out of a document so that what is left is still well made.
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { cellsOf, columnsSpanned, reachOf } from "../grid.js";
import { blockBeside, blocksIn, contentIn, isEmpty, isPoint, prepend, valAt, valued } from "../markup.js";

/** They mean nothing once they hold nothing. */
const HOLDERS = /^(?:w:(?:ins|del|moveFrom|moveTo|hyperlink|fldSimple|smartTag|dir|bdo)|m:(?:r|oMath|oMathPara))$/;

/** Removes an element, and each link, insertion or content control that held nothing else. */
export function removeWithHolders(each: XmlElement): void {
  const { parent } = each;
  each.remove();
  if (!parent || !isEmpty(parent)) return;
  const isBlock = /^w:(p|tbl|tr|tc|sdt)$/.test(each.name);
  const holder = isBlock && parent.name === "w:sdtContent" ? parent.parent : parent;
  if (!holder?.parent || (holder === parent && !HOLDERS.test(parent.name))) return;
  holder.before(...parent.children.filter(isPoint));
  removeWithHolders(holder);
}

/** Removes a paragraph or a table. Whatever holds text must end with a paragraph, so one may take its place. */
export function removeBlock(block: XmlElement): void {
  if (!block.parent) return;
  const isNeeded = !blockBeside(block, 1) && blockBeside(block, -1)?.name !== "w:p";
  if (isNeeded && block.name === "w:p")
    block.setChildren(block.children.filter((each) => each.name === "w:pPr" || isPoint(each)));
  else if (isNeeded) block.replaceWith(element("w:p"));
  else removeWithHolders(block);
}

export function removeRow(row: XmlElement): void {
  const table = row.ancestor("w:tbl");
  if (!table) return;
  const starts = cellsOf(row).filter(({ cell }) => valAt(cell, "w:tcPr", "w:vMerge") === "restart");
  if (starts.length > 0) {
    const rows = table.descendants("w:tr").filter((each) => each.ancestor("w:tbl") === table);
    for (const { cell, column, continues } of rows
      .slice(rows.indexOf(row) + 1)
      .slice(0, 1)
      .flatMap(cellsOf)) {
      if (continues && starts.some((start) => start.column === column))
        cell.ensure("w:tcPr").put(valued("w:vMerge", "restart"));
    }
  }
  removeWithHolders(row);
  if (!table.child("w:tr") && table.descendants("w:tr").length === 0) removeBlock(table);
}

/** A column that lost all its cells goes. Elsewhere a neighbour widens to fill the gap. */
export function removeCells(cells: readonly XmlElement[]): void {
  const gaps = cells.flatMap((cell) => {
    const row = cell.ancestor("w:tr");
    const placed = row ? cellsOf(row) : [];
    const at = placed.findIndex((each) => each.cell === cell);
    const neighbour = placed.findLast((each, index) => index < at && !cells.includes(each.cell));
    return row ? { row, table: row.ancestor("w:tbl"), place: placed[at], neighbour: neighbour?.cell } : [];
  });
  for (const cell of cells) removeWithHolders(cell);
  for (const table of new Set(gaps.flatMap((gap) => gap.table ?? []))) {
    const own = gaps.filter((gap) => gap.table === table);
    const reach = table.all("w:tr").reduce((most, row) => Math.max(most, reachOf(row)), 0);
    const columns = table.child("w:tblGrid")?.all("w:gridCol") ?? [];
    const lost = own
      .filter(({ row }) => row === own[0]?.row)
      .flatMap(({ place }) => (place ? columns.slice(place.column, place.column + place.columns) : []));
    if (columns.length - lost.length === reach) for (const column of lost) column.remove();
    for (const { row, place, neighbour } of own) {
      const missing = Math.min(reach - reachOf(row), place?.columns ?? 0);
      if (reachOf(row) === 0) removeRow(row);
      else if (neighbour && missing > 0)
        neighbour.ensure("w:tcPr").put(valued("w:gridSpan", columnsSpanned(neighbour) + missing));
    }
  }
}

/** Removes the mark that ends a paragraph. Its text joins the next paragraph and takes that one's format, as in Word. */
export function joinToNext(paragraph: XmlElement): void {
  const next = blockBeside(paragraph, 1);
  if (isEmpty(paragraph)) {
    // A bookmark that lay wholly in it goes with it, and one that reached further keeps its end.
    const points = contentIn(paragraph).filter(({ attributes }) => attributes["w:id"] !== undefined);
    const keyOf = ({ name, attributes }: XmlElement): string => name.replace(/Start$|End$/, "") + attributes["w:id"];
    const lone = points.filter((point) => !points.some((other) => other !== point && keyOf(other) === keyOf(point)));
    if (next?.name === "w:p") prepend(next, lone);
    else if (paragraph.parent) paragraph.before(...lone);
    removeBlock(paragraph);
  } else if (next?.name === "w:p") {
    const control = paragraph.parent?.name === "w:sdtContent" ? paragraph.parent.parent : undefined;
    if (control && blocksIn(control).length === 1) {
      paragraph.replaceWith(...contentIn(paragraph));
      prepend(next, [control]);
    } else {
      prepend(next, contentIn(paragraph));
      paragraph.remove();
    }
  }
}

/** Removes the fraction, root or bracket of an equation that a mark in its `m:ctrlPr` is about, but not what it holds. */
export function unwrapStructure(mark: XmlElement): void {
  const properties = mark.ancestor("m:ctrlPr")?.parent;
  const structure = properties?.name.endsWith("Pr") ? properties.parent : undefined;
  mark.remove();
  if (!structure?.parent) return;
  const operands = contentIn(structure).flatMap((each) => (each.name === "m:mr" ? contentIn(each) : each));
  structure.before(...operands.flatMap(contentIn));
  removeWithHolders(structure);
}
