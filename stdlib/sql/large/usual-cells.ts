// The spellings of numbers and dates that DuckDB can read by itself, and exactly as `read` does.
import type { Column } from "../../formats/table/columns.js";
import { type ColumnType, castTo, MAX_PLACES, QUICK_DIGITS } from "../column-type.js";
import { quotedText } from "../database.js";

/** A double keeps no more. */
const EXACT_DIGITS = 15;
const CLOCK = "([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d)?";

const when = (text: string, pattern: string, value: string): string =>
  `case when regexp_full_match(${text}, ${quotedText(pattern)}) then ${value} end`;

function numbers(text: string, { decimal }: Column, type: ColumnType, units: string[]): string[] {
  const isMixed = type.family === "mixed";
  const places = decimal === undefined ? 0 : isMixed ? 4 : type.detail;
  const [mark, group] = decimal === "comma" ? [",", "\\."] : ["\\.", ","];
  const whole = places > MAX_PLACES ? EXACT_DIGITS : EXACT_DIGITS - places;
  const fraction = places === 0 ? "" : `(${mark}\\d{1,${places > MAX_PLACES ? 17 : places}})?`;
  const isDecimal = !isMixed && places > 0 && places <= MAX_PLACES;
  const cast = (plain: string): string => {
    const pointed = decimal === "comma" ? `replace(${plain}, ',', '.')` : plain;
    if (isMixed) return `regexp_replace(${pointed}, '\\.0+$|(\\.\\d*[1-9])0+$', '\\1')`;
    return castTo(type, isDecimal ? `try_cast(${pointed} as decimal(${QUICK_DIGITS}, ${places}))` : pointed);
  };
  const digits = `0|[1-9]\\d{0,${whole - 1}}`;
  const plain = when(text, `-?(${digits})${fraction}`, cast(text));
  if (decimal === undefined) return [plain];
  const [sign] = units.length === 1 && /^\p{Sc}$/u.test(String(units[0])) ? units : [];
  const amount = `(${digits}|[1-9]\\d{0,2}(${group}\\d{3}){1,${Math.floor(whole / 3) - 1}})${fraction}`;
  const dressed = sign ? `-?([${sign}] ?${amount}|${amount}( ?[${sign}])?)` : `-?${amount}`;
  // Most exports give every amount the same places, and LIKE costs a tenth of what a regular expression does.
  const fixed = `case when ${text} like '%${mark.at(-1)}${"_".repeat(places)}' then ${cast(text)} end`;
  return [
    ...(isDecimal ? [fixed] : []),
    plain,
    when(text, dressed, cast(`regexp_replace(${text}, ${quotedText(`[${group} ${sign ?? ""}]`)}, '', 'g')`)),
  ];
}

function dates(text: string, { dateOrder }: Column, type: ColumnType): string[] {
  const hasTime = type.detail > 0;
  const time = hasTime ? `([T ]${CLOCK}|[T ]([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d{1,6})?(Z|\\+00(:00)?)?)?` : "";
  const parsed = hasTime ? `try_cast(${text} as timestamp)::timestamp_ms::timestamp` : `try_cast(${text} as date)`;
  const iso = when(text, `[1-9]\\d{3}-\\d\\d-\\d\\d${time}`, parsed);
  if (dateOrder === undefined) return [iso];
  const marks = dateOrder === "dmy" ? ["/", "."] : ["/"];
  const others = marks.map((mark) => {
    const day = (dateOrder === "dmy" ? ["%d", "%m", "%Y"] : ["%m", "%d", "%Y"]).join(mark);
    const formats = hasTime ? [`${day} %H:%M:%S`, `${day} %H:%M`, day] : [day];
    const pattern = `\\d\\d?[${mark}]\\d\\d?[${mark}][1-9]\\d{3}${hasTime ? `( ${CLOCK})?` : ""}`;
    return when(text, pattern, castTo(type, `try_strptime(${text}, [${formats.map(quotedText)}])`));
  });
  return [iso, ...others];
}

/** For each usual spelling, the SQL that gives the value of a text so spelt, and null for any other. `units` are those that its numbers have in the sample. */
export function usualCells(text: string, column: Column, type: ColumnType, units: string[]): string[] {
  if (column.kind === "number") return numbers(text, column, type, units);
  if (type.family === "date") return dates(text, column, type);
  if (type.family === "time") return [when(text, CLOCK, castTo(type, text))];
  return type.family === "boolean" ? [when(text, "(?i)true|false", castTo(type, text))] : [];
}
