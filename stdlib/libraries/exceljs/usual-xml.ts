import { escapeXml } from "../../formats/xml/escape.js";

/** exceljs ignores namespaces and matches on Excel's own prefixes. These fit both transitional and strict files. */
const USUAL_PREFIXES: ReadonlyArray<[RegExp, string]> = [
  [/spreadsheetml\/(2006\/)?main$|extended-?properties$/i, ""],
  [/officeDocument\/(2006\/)?relationships$/, "r:"],
  [/spreadsheetDrawing$/, "xdr:"],
  [/drawingml\/(2006\/)?main$/, "a:"],
  [/core-properties$/, "cp:"],
  [/purl\.org\/dc\/elements\/1\.1\/$/, "dc:"],
  [/purl\.org\/dc\/terms\/$/, "dcterms:"],
  [/microsoft-com:vml$/, "v:"],
  [/microsoft-com:office:office$/, "o:"],
  [/microsoft-com:office:excel$/, "x:"],
];

const DAY_MS = 86_400_000;

/** A part's XML as Excel would spell it. `type` is its relationship type. */
export function usualXml(source: string, type: string): string {
  const xml = withUsualPrefixes(source.replace(/<!\[CDATA\[(.*?)]]>/gs, (_, text) => escapeXml(text)));
  // exceljs takes these elements for "on", whatever they say.
  const plain = xml.replace(/<(?:b|i|strike|outline|shadow) val="(?:0|false)"\s*\/>/g, "");
  if (type === "officeDocument") return plain.replace(/date1904=["']true["']/, 'date1904="1"');
  // A pronunciation guide would be read as part of the cell's text.
  return plain.replace(/<rPh\b.*?<\/rPh>|<phoneticPr\b[^>]*\/>/gs, "");
}

function withUsualPrefixes(xml: string): string {
  const usual = new Map<string, string>();
  for (const [, name, uri = ""] of xml.matchAll(/\sxmlns(?::([\w.-]+))?=["']([^"']*)/g)) {
    const prefix = name ? `${name}:` : "";
    if (!usual.has(prefix)) usual.set(prefix, USUAL_PREFIXES.find(([pattern]) => pattern.test(uri))?.[1] ?? prefix);
  }
  if ([...usual].every(([prefix, wanted]) => prefix === wanted)) return xml;
  const renamed = (prefix: string): string => usual.get(prefix) ?? prefix;
  return xml.replace(/(<\/?)([\w.-]+:)?(\w[^<>]*)/g, (_, open, prefix = "", rest: string) => {
    const attributes = rest.replace(/(\s)([\w.-]+:)(?=(?:id|embed|link)=)/g, (_, space, own) => space + renamed(own));
    return open + renamed(prefix) + attributes;
  });
}

/** A sheet's XML with every row and cell addressed, and with dates written as day numbers. */
export function usualSheetXml(xml: string, from1904: boolean): string {
  const epoch = from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);
  // Some programs write an inline string's value twice.
  const single = xml.includes("<is>") ? xml.replace(/<v>[^<]*<\/v>\s*(?=<is>)|(?<=<\/is>)\s*<v>[^<]*<\/v>/g, "") : xml;
  return addressed(single).replace(
    / t="d"([^<>]*>(?:<f\b[^<]*(?:<\/f>)?)?\s*<v>)([^<]*)/g,
    (_, between, iso: string) => {
      const local = iso.trim().replace(/Z$/, "");
      const time = /^T?\d\d:/.test(local)
        ? Date.parse(`1970-01-01T${local.replace("T", "")}Z`)
        : Date.parse(/T[\d:.]+$/.test(local) ? `${local}Z` : local) - epoch;
      // What isn't a date after all, such as a duration, stays text.
      return Number.isNaN(time) ? ` t="str"${between}${iso}` : between + time / DAY_MS;
    },
  );
}

/** A row or cell with no address follows the one before it. */
function addressed(xml: string): string {
  if (!/<(?:row|c)(?=[\s/>])(?![^<>]*\sr=)/.test(xml)) return xml;
  const columns: {
    l2n(letters: string): number;
    n2l(column: number): string;
  } = require("exceljs/lib/utils/col-cache.js");
  let row = 0;
  let column = 0;
  return xml.replace(/<(row|c)(?=[\s/>])([^<>]*)/g, (tag, name, rest) => {
    const [given, letters, digits] = /\sr=["']([A-Z]*)(\d+)/.exec(rest) ?? [];
    if (name === "row") [row, column] = [given ? Number(digits) : row + 1, 0];
    else column = letters ? columns.l2n(letters) : column + 1;
    return given ? tag : `<${name} r="${name === "c" ? columns.n2l(column) : ""}${row}"${rest}`;
  });
}
