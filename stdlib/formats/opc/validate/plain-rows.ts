import { columnName } from "../../workbook/address.js";

/** A row that reaches further is checked tag by tag. */
const PLAIN_COLUMNS = 52;
const ROW_ATTRIBUTES = "spans s customFormat ht hidden customHeight outlineLevel".split(" ");

/** A pattern for the whole numbers below a limit. */
function below(limit: number): string {
  const digits = `${Math.min(limit, Number.MAX_SAFE_INTEGER)}`;
  const sameLength = Array.from(digits, (digit, at) =>
    digit === "0" ? [] : `${digits.slice(0, at)}[0-${Number(digit) - 1}]\\d{${digits.length - at - 1}}`,
  );
  return `(?:${[digits.length > 1 ? `\\d{1,${digits.length - 1}}` : "(?!)", ...sameLength.flat()].join("|")})`;
}

/**
 * Matches a whole row in which no check could find anything, as nearly all of a large sheet's are: its cells are in
 * order and in that row, and hold sound values. Only its formulas remain to be parsed. The first group is its number.
 */
export function plainRowPattern(lengths: { strings: number; styles: number }, knowsDescent: boolean): RegExp {
  const attributes = [...ROW_ATTRIBUTES, ...(knowsDescent ? ["x14ac:dyDescent"] : [])].map(
    (name) => `(?: ${name}="[\\w.:]*")?`,
  );
  const formula = String.raw`<f(?: t="shared")?(?: ref="[A-Z\d:]+")?(?: si="\d+")?(?:/>|>[^<]*</f>)`;
  const contents = [
    String.raw`(?: t="[nb]")?>(?:${formula})?<v>-?\d{1,99}(?:\.\d+)?(?:[eE][-+]?\d\d?)?</v></c>`,
    ` t="(?:str|e)">${formula}<v>[^<]*</v></c>`,
    ` t="s"><v>${below(lengths.strings)}</v></c>`,
    ' t="inlineStr"><is><t(?: xml:space="preserve")?>[^<]*</t></is></c>',
    "/>",
  ];
  const cell = `"(?: s="${below(Math.max(1, lengths.styles))}")?(?:${contents.join("|")})`;
  const cells = Array.from({ length: PLAIN_COLUMNS }, (_, column) => `(?:<c r="${columnName(column)}\\1${cell})?`);
  // Nested, so that a short row ends without a try at each of the columns that it lacks.
  const toEnd = cells.reduceRight((rest, first) => `(?:</row>|${first}${rest})`, "</row>");
  return new RegExp(`<row r="([1-9]\\d{0,6})"${attributes.join("")}>${toEnd}`, "y");
}
