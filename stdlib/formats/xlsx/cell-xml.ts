import { areaText } from "../workbook/address.js";
import { DateValue, ErrorValue, serialOf, type Value } from "../workbook/values.js";
import type { Formula } from "../workbook/workbook.js";
import { escapeXml } from "../xml/escape.js";
import { spellString } from "./strings.js";

/** Text with nothing to escape and no space to keep, as most is. */
const PLAIN_TEXT = /^(?! )[ !#-%'-;=?-^`-~\xa1-\u1fff]*(?<! )$/;

/** What follows the address of a cell, by its style. */
const STYLE_ATTRIBUTES: string[] = [];

function inlineText(text: string): string {
  if (PLAIN_TEXT.test(text)) return `<is><t>${text}</t></is>`;
  return `<is><t${/^\s|\s$|\n/.test(text) ? ' xml:space="preserve"' : ""}>${escapeXml(spellString(text))}</t></is>`;
}

/** Text is written inline, so that it needs no shared string and is never taken for a formula. */
export function storedValue(
  value: Value | undefined,
  hasFormula: boolean,
  date1904: boolean,
): [type: string | undefined, markup: string] {
  if (value === undefined || value === null) return [undefined, ""];
  if (typeof value === "string") {
    return hasFormula ? ["str", `<v>${escapeXml(spellString(value))}</v>`] : ["inlineStr", inlineText(value)];
  }
  if (typeof value === "boolean") return ["b", `<v>${Number(value)}</v>`];
  if (value instanceof ErrorValue) return ["e", `<v>${escapeXml(value.text)}</v>`];
  return [undefined, `<v>${value instanceof DateValue ? serialOf(value, date1904) : value}</v>`];
}

/** A new cell's markup, made with no steps between, since a sheet may have millions. */
export function cellXml(
  address: string,
  style: number,
  value: Value | undefined,
  formula: Formula | undefined,
  date1904: boolean,
): string {
  STYLE_ATTRIBUTES[style] ??= style ? `" s="${style}"` : '"';
  const start = `<c r="${address}${STYLE_ATTRIBUTES[style]}`;
  if (!formula) {
    const stored = value instanceof DateValue ? serialOf(value, date1904) : value;
    if (typeof stored === "number") return `${start}><v>${stored}</v></c>`;
    if (typeof stored === "string" && PLAIN_TEXT.test(stored))
      return `${start} t="inlineStr"><is><t>${stored}</t></is></c>`;
  }
  const [type, markup] = storedValue(value, formula !== undefined, date1904);
  const open = `${start}${type ? ` t="${type}"` : ""}`;
  if (!formula) return markup ? `${open}>${markup}</c>` : `${open}/>`;
  const metadata = formula.metadata === undefined ? "" : ` cm="${escapeXml(formula.metadata)}"`;
  const array = formula.area ? ` t="array" ref="${areaText(formula.area)}"` : "";
  return `${open}${metadata}><f${array}>${escapeXml(formula.text)}</f>${markup}</c>`;
}
