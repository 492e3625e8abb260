/** Rows and columns count from 0 everywhere but in what users read. */
export interface Position {
  row: number;
  column: number;
}

/** Both ends included. */
export interface Area {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

/** The size of Excel's grid. */
export const MAX_ROWS = 1_048_576;
export const MAX_COLUMNS = 16_384;
export const WHOLE_SHEET: Area = { top: 0, left: 0, bottom: MAX_ROWS - 1, right: MAX_COLUMNS - 1 };

export function columnName(column: number): string {
  return (column >= 26 ? columnName(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));
}

/** The column of `C` or `c5`, or -1. */
export function columnOf(address: string): number {
  let column = 0;
  for (let at = 0; at < address.length; at++) {
    const letter = (address.charCodeAt(at) | 32) - 96;
    if (letter < 1 || letter > 26) break;
    column = column * 26 + letter;
  }
  return column - 1;
}

export function addressOf({ row, column }: Position): string {
  return columnName(column) + (row + 1);
}

/** A position as one number, in reading order. */
export function keyOf({ row, column }: Position): number {
  return row * MAX_COLUMNS + column;
}

export function positionOf(key: number): Position {
  // Made integers, or a large key would have V8 hold every position's numbers as floats.
  return { row: (key / MAX_COLUMNS) | 0, column: (key % MAX_COLUMNS) | 0 };
}

export const MAX_NAME_LENGTH = 31;

/** The nearest name that Excel allows a sheet. */
export function allowedSheetName(name: string): string {
  return name.replace(/[\\/?*[\]:\p{Cc}]|^'|'$/gu, "-").slice(0, MAX_NAME_LENGTH) || "Sheet1";
}

export function quoteSheet(name: string): string {
  const plain = /^[A-Za-z_]\w*$/.test(name) && !/^([A-Z]{1,3}\d+|(R\d*)?(C\d*)?|TRUE|FALSE)$/i.test(name);
  return plain ? name : `'${name.replaceAll("'", "''")}'`;
}

export function unquoteSheet(name: string): string {
  return /^'.*'$/s.test(name) ? name.slice(1, -1).replaceAll("''", "'") : name;
}

/** `Sheet1!C5` */
export function placeOf(sheet: string, position: Position): string {
  return `${quoteSheet(sheet)}!${addressOf(position)}`;
}

/** `C5`, `$A$1:B9`, `C:C` or `2:4`. Undefined if it is none of those, or off the grid. */
export function parseArea(text: string): Area | undefined {
  const match = /^([A-Z]{0,3})(\d{0,7})(?::([A-Z]{0,3})(\d{0,7}))?$/i.exec(text.replaceAll("$", ""));
  if (!match) return undefined;
  const [, left = "", top = "", right = left, bottom = top] = match;
  if (!(left || top) || !left !== !right || !top !== !bottom) return undefined;
  const rows = top ? [Number(top) - 1, Number(bottom) - 1] : [0, MAX_ROWS - 1];
  const columns = left ? [columnOf(left), columnOf(right)] : [0, MAX_COLUMNS - 1];
  const area = {
    top: Math.min(...rows),
    left: Math.min(...columns),
    bottom: Math.max(...rows),
    right: Math.max(...columns),
  };
  return area.top >= 0 && area.bottom < MAX_ROWS && area.right < MAX_COLUMNS ? area : undefined;
}

export function areaText({ top, left, bottom, right }: Area): string {
  const first = addressOf({ row: top, column: left });
  return top === bottom && left === right ? first : `${first}:${addressOf({ row: bottom, column: right })}`;
}

export function sizeOf({ top, left, bottom, right }: Area): number {
  return (bottom - top + 1) * (right - left + 1);
}

export function areaAt({ row, column }: Position): Area {
  return { top: row, left: column, bottom: row, right: column };
}

export function contains(area: Area, { row, column }: Position): boolean {
  return row >= area.top && row <= area.bottom && column >= area.left && column <= area.right;
}

export function* positionsIn({ top, left, bottom, right }: Area): Generator<Position> {
  for (let row = top; row <= bottom; row++) for (let column = left; column <= right; column++) yield { row, column };
}

/** The least area that holds both. */
export function spanning(a: Area, b: Area): Area {
  const [top, left] = [Math.min(a.top, b.top), Math.min(a.left, b.left)];
  return { top, left, bottom: Math.max(a.bottom, b.bottom), right: Math.max(a.right, b.right) };
}

export function overlaps(a: Area, b: Area): boolean {
  return a.top <= b.bottom && b.top <= a.bottom && a.left <= b.right && b.left <= a.right;
}

export function encloses(outer: Area, inner: Area): boolean {
  return (
    outer.top <= inner.top && inner.bottom <= outer.bottom && outer.left <= inner.left && inner.right <= outer.right
  );
}

export function cornerOf({ top, left }: Area): Position {
  return { row: top, column: left };
}

export function sameArea(a: Area, b: Area): boolean {
  return a.top === b.top && a.left === b.left && a.bottom === b.bottom && a.right === b.right;
}

/** `Data!$A$1:$B$9`, or `Data!$1:$2` for whole rows or columns. */
export function fixedReference(sheet: string, area: Area): string {
  const [isRows, isColumns] = [area.right - area.left + 1 === MAX_COLUMNS, area.bottom - area.top + 1 === MAX_ROWS];
  const text = areaText(area).replace(/[A-Z]+|\d+/g, "$$$&");
  return `${quoteSheet(sheet)}!${isRows ? text.replace(/\$[A-Z]+/g, "") : isColumns ? text.replace(/\$\d+/g, "") : text}`;
}
