import { posix } from "node:path";
import { shown } from "../../../../src/support/arguments.js";
import type { Finding } from "../../../../src/support/findings.js";
import type { OfficePackage } from "../../opc/office-package.js";
import { XML_FORBIDDEN } from "../../xml/escape.js";
import { child, children, parseXml, type XmlElement } from "../../xml/tree.js";
import type { Deck } from "../read/deck.js";

/** What is wrong with a part, worded to follow its name, and the fix. */
type Fault = [what: string, fix: string];

const CONTENT_TYPES = "[Content_Types].xml";
const REBUILD = "Make the deck again with create or pptxgenjs, rather than by editing its parts.";
const BARE_AMPERSAND = /&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)/;
const COORDINATE = /^-?\d+$|^-?[\d.]+(mm|cm|in|pt|pc|pi)$/;
const LENGTH = /^\d+$/;
const SIZE_FIX = "Give x, y, w and h as numbers, with w and h not negative. A line that rises needs flipV: true.";

/** The values that scripts get wrong, and that PowerPoint won't read. */
const VALUES: ReadonlyArray<{ element: RegExp; attributes: string[]; valid: RegExp; what: string; fix: string }> = [
  { element: /^off$/, attributes: ["x", "y"], valid: COORDINATE, what: "position", fix: SIZE_FIX },
  { element: /^ext$/, attributes: ["cx", "cy"], valid: LENGTH, what: "size", fix: SIZE_FIX },
  { element: /^(gridCol|tr)$/, attributes: ["w", "h"], valid: COORDINATE, what: "cell size", fix: SIZE_FIX },
  {
    element: /^srgbClr$/,
    attributes: ["val"],
    valid: /^[\da-f]{6}$/i,
    what: "colour",
    fix: 'Give colours as six hex digits, such as "2B6CB0".',
  },
  {
    element: /^(rPr|defRPr|endParaRPr)$/,
    attributes: ["sz"],
    valid: /^[1-9]\d{2,4}$|^[1-3]\d{5}$|^400000$/,
    what: "font size, in hundredths of a point,",
    fix: "Give fontSize in points, from 1 to 4000.",
  },
  {
    element: /^prstGeom$/,
    attributes: ["prst"],
    valid: /^(?!(undefined|null|oval|circle|square|rectangle|roundedRectangle|arrow)$)[a-z][a-zA-Z\d]+$/,
    what: "shape type",
    fix: 'Take it from pptx.ShapeType, such as "rect", "roundRect" or "ellipse".',
  },
];

function raggedTable(table: XmlElement): Fault | undefined {
  const columns = children(child(table, "tblGrid"), "gridCol").length;
  const counts = children(table, "tr").map((row) => children(row, "tc").length);
  const at = counts.findIndex((count) => count !== columns);
  const fix = 'Give every row a cell for each column, with "" for an empty one.';
  return at === -1 ? undefined : [`has a table of ${columns} columns whose row ${at + 1} has ${counts[at]}`, fix];
}

function faultIn(element: XmlElement, links: Set<string>): Fault | undefined {
  const { name, attributes } = element;
  const rule = VALUES.find((each) => each.element.test(name));
  const bad = rule?.attributes
    .map((key) => attributes[key])
    .find((value) => value !== undefined && !rule.valid.test(value));
  if (rule && bad !== undefined) return [`has the ${rule.what} ${shown(bad)}`, rule.fix];
  const dangling = [":id", ":embed", ":link"].map((key) => attributes[key]).find((id) => id && !links.has(id));
  if (dangling) return [`uses the relationship ${shown(dangling)}, which it doesn't have`, REBUILD];
  let fault = name === "tbl" ? raggedTable(element) : undefined;
  for (const each of element.children) fault ??= faultIn(each, links);
  return fault;
}

function faultOfPart(file: OfficePackage, part: string): Fault | undefined {
  const source = file.text(part);
  const markup = source.replace(/<!\[CDATA\[.*?(]]>|$)|<!--.*?(-->|$)/gs, "");
  const [forbidden] = source.match(XML_FORBIDDEN) ?? BARE_AMPERSAND.exec(markup) ?? [];
  const escaping = "pptxgenjs doesn't escape font, theme or master names, so keep &, < and quotes out of them.";
  if (forbidden) return [`holds a raw ${shown(forbidden)}, which XML forbids`, `Remove it. ${escaping}`];
  let root: XmlElement;
  try {
    root = parseXml(source);
  } catch (error) {
    return [`is not well formed: ${(error as Error).message}`, `${REBUILD} ${escaping}`];
  }
  // Other parts, such as custom XML, have vocabularies of their own.
  if (!/^ppt\/((slide|notes|chart)\w*\/[^/]+|presentation\.xml)$/.test(part)) return undefined;
  const relationships = file.relationships(part);
  const lost = relationships.find(
    // PowerPoint itself writes links to "#bookmark", and to "NULL" for a picture that it has lost.
    ({ external, type, target }) => !external && type !== "hyperlink" && !file.has(target) && !target.endsWith("/NULL"),
  );
  if (lost) return [`refers to ${lost.target}, which is missing`, REBUILD];
  const slideIds = children(child(root, "sldIdLst"), "sldId").map(({ attributes }) => attributes.id);
  if (new Set(slideIds).size < slideIds.length) return ["gives two slides the same id", REBUILD];
  return faultIn(root, new Set(relationships.map(({ id }) => id)));
}

/** Whether a part has a content type. A slide needs one of its own. */
function typedParts({ file, parts }: Deck): (part: string) => boolean {
  const listed = (element: string, key: string): Set<string | undefined> =>
    new Set(children(file.xml(CONTENT_TYPES), element).map(({ attributes }) => attributes[key]?.toLowerCase()));
  const [extensions, names] = [listed("Default", "Extension"), listed("Override", "PartName")];
  return (part) =>
    names.has(`/${part.toLowerCase()}`) ||
    (!parts.includes(part) && extensions.has(posix.basename(part).split(".").at(-1)?.toLowerCase()));
}

/** What would make PowerPoint offer to repair a deck: the first fault of each part. */
export function validityFindings(deck: Deck): Finding[] {
  const isTyped = typedParts(deck);
  return deck.file.names.flatMap((part) => {
    if (part === CONTENT_TYPES || part.startsWith("[trash]/")) return [];
    const untyped: Fault | undefined = isTyped(part) ? undefined : ["has no content type", REBUILD];
    const fault = untyped ?? (/\.(xml|rels)$/i.test(part) ? faultOfPart(deck.file, part) : undefined);
    if (!fault) return [];
    const number = deck.parts.indexOf(part) + 1;
    const message = `it ${fault[0]}, so PowerPoint would ask to repair the deck.`;
    return { kind: "invalid-package", where: number > 0 ? `slide ${number}` : part, message, fix: fault[1] };
  });
}
