import { markedText } from "../text/marks.js";
import { inFont, isSymbolFont } from "../text/symbol-fonts.js";
import { keyOf, positionOf } from "./address.js";
import { isBlank, textOf, type Value } from "./values.js";
import type { Appearance, RunStyle, Sheet } from "./workbook.js";

type Change = (value: Value) => Value;

const LITERAL = /"[^"]*"|\\.|[^0#]/g;

/** A cell's runs of text, as a reader gives them. */
export function markedRuns(runs: ReadonlyArray<RunStyle & { text: string }>): string {
  return markedText(runs.map((run) => ({ ...run, text: inFont(run.text, run.font) })));
}

/** For a format that pads whole numbers into codes, such as `00000` or `"INV-"0000`. */
function codeWriter(format: string): Change | undefined {
  const [section = ""] = format.replace(/\[[^\]]*]|[_*]./g, "").split(";");
  const bare = section.replace(/"[^"]*"|\\./g, "");
  if (!/^[-( +]*0(?:[-() ]*[0#]){2,}[) ]*$/.test(bare)) return undefined;
  const places = section.replace(LITERAL, "").length;
  return (value) => {
    if (typeof value !== "number" || !Number.isSafeInteger(value) || value < 0) return value;
    const digits = String(value).padStart(places, "0");
    // The first place takes whatever digits the others have no room for.
    const pieces = [digits.slice(0, digits.length - places + 1), ...digits.slice(digits.length - places + 1)];
    const fill = (token: string): string =>
      /^[0#]$/.test(token) ? (pieces.shift() ?? "") : token.replace(/^\\|"/g, "");
    return section.replace(/"[^"]*"|\\.|./g, fill).trim();
  };
}

function changeFor({ format, struck, raised, font }: Appearance, numbersToo: boolean): Change | undefined {
  const asCode = numbersToo ? codeWriter(format) : undefined;
  if (!struck && !raised && !isSymbolFont(font ?? "")) return asCode;
  return (stored) => {
    const value = asCode?.(stored) ?? stored;
    if (typeof value === "string") return markedRuns([{ text: value, font, struck, raised }]);
    return struck && numbersToo ? markedText([{ text: textOf(value), struck }]) : value;
  };
}

/**
 * A sheet whose text is marked where its look changes its meaning: `10^6`, `~~60~~`, `µg`. With `numbersToo`, struck
 * numbers and padded codes become the text that they show. The sheet that is given stays as it is.
 */
export function asSeen(sheet: Sheet, numbersToo: boolean): Sheet {
  const changes = sheet.appearances.map((appearance) => changeFor(appearance, numbersToo));
  const restyles = changes.some(Boolean);
  if (!restyles && sheet.marked.size === 0) return sheet;
  const rows = sheet.rows.slice();
  const put = (row: number, column: number, value: Value): void => {
    if (rows[row] === sheet.rows[row]) rows[row] = rows[row]?.slice() ?? [];
    (rows[row] as Value[])[column] = value;
  };
  for (let row = 0; restyles && row < rows.length; row++) {
    sheet.styles[row]?.forEach((style, column) => {
      const value = changes[style] && sheet.rows[row]?.[column];
      if (isBlank(value) || sheet.marked.has(keyOf({ row, column }))) return;
      put(row, column, (changes[style] as Change)(value as Value));
    });
  }
  for (const [key, text] of sheet.marked) put(positionOf(key).row, positionOf(key).column, text);
  return { ...sheet, rows };
}
