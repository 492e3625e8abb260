import { addressOf, areaText, type Position } from "../workbook/address.js";
import { DateValue, ErrorValue, serialOf, type Value } from "../workbook/values.js";
import type { Formula } from "../workbook/workbook.js";
import { escapeXml } from "../xml/escape.js";
import { encodeString } from "./strings.js";

export interface CellContent {
  value: Value | undefined;
  formula: Formula | undefined;
  style: number;
}

function stored(value: NonNullable<Value>, date1904: boolean): [type: string, text: string] {
  if (typeof value === "string") return [' t="str"', encodeString(value)];
  if (typeof value === "boolean") return [' t="b"', value ? "1" : "0"];
  if (value instanceof ErrorValue) return [' t="e"', escapeXml(value.text)];
  return ["", String(value instanceof DateValue ? serialOf(value, date1904) : value)];
}

/** Text is written inline, so the shared strings never change and text is never taken for a formula. */
export function cellXml(position: Position, { value, formula, style }: CellContent, date1904: boolean): string {
  const metadata = formula?.metadata === undefined ? "" : ` cm="${escapeXml(formula.metadata)}"`;
  const open = `<c r="${addressOf(position)}"${style ? ` s="${style}"` : ""}${metadata}`;
  const array = formula?.area ? ` t="array" ref="${areaText(formula.area)}"` : "";
  const source = formula ? `<f${array}>${escapeXml(formula.text)}</f>` : "";
  if (value === undefined || value === null) return source ? `${open}>${source}</c>` : `${open}/>`;
  const [type, text] = stored(value, date1904);
  if (typeof value !== "string" || formula) return `${open}${type}>${source}<v>${text}</v></c>`;
  return `${open} t="inlineStr"><is><t${/^\s|\s$|\n/.test(value) ? ' xml:space="preserve"' : ""}>${text}</t></is></c>`;
}
