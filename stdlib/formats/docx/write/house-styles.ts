// Named styles, so that whoever edits the file can restyle it, and Word can list its headings.
import { LOOKS, type Look } from "../../report/theme.js";
import { element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { valueAt, valued } from "../markup.js";
import type { WordFile } from "../word-file.js";
import { emphasis, hex, sized, twips } from "./text.js";

/** On every machine that has Word, and other programs have a stand-in of the same widths. */
const FONT = "Arial";
/** Arial's own line height in ems, of which Word's line spacing is a multiple. */
const SINGLE_SPACING = 1.15;
/** In points: what Word uses where a file states none. */
const UNSTATED_SIZE = 10;

/** By Word's own name for each. */
const HOUSE_STYLES = {
  Normal: LOOKS.text,
  Title: LOOKS.title,
  Subtitle: LOOKS.subtitle,
  "heading 1": LOOKS.heading1,
  "heading 2": LOOKS.heading2,
  "heading 3": LOOKS.heading3,
  "List Paragraph": LOOKS.item,
  "Table Text": LOOKS.cell,
  caption: { ...LOOKS.caption, before: 5 },
  footer: LOOKS.footer,
} as const satisfies Record<string, Look>;

export type HouseStyle = keyof typeof HOUSE_STYLES;

export function isHouseStyle(name: string): name is HouseStyle {
  return Object.hasOwn(HOUSE_STYLES, name);
}

/** In points: the size of a paragraph that names this style, or none. */
export function typeSize({ styles }: WordFile, id?: string): number {
  const run = element("w:r");
  element("w:p", {}, [id !== undefined && element("w:pPr", {}, valued("w:pStyle", id)), run]);
  return Number(valueAt(styles.runProperty(run, "w:sz"))) / 2 || UNSTATED_SIZE;
}

/** In someone else's document it keeps their font, colour and line spacing, and is sized to their text. */
function styleOf(word: WordFile, name: HouseStyle, isOurs: boolean): XmlElement {
  const { size, leading, colour, bold, before, after }: Look = HOUSE_STYLES[name];
  let id = name.replace(/(?:^| )(.)/g, (_, letter) => letter.toUpperCase());
  while (word.styles.get(id)) id += "0";
  const [level, base] = [Number(/^heading (\d)$/.exec(name)?.[1]), word.styles.defaultId];
  const line = isOurs && { "w:line": Math.round((240 * leading) / SINGLE_SPACING), "w:lineRule": "auto" };
  const leads = level > 0 || name === "Title";
  return element(
    "w:style",
    { "w:type": "paragraph", "w:default": name === "Normal" ? 1 : undefined, "w:styleId": id },
    [
      valued("w:name", name),
      base !== undefined && [valued("w:basedOn", base), leads && valued("w:next", base)],
      element("w:qFormat"),
      element("w:pPr", {}, [
        leads && [element("w:keepNext"), element("w:keepLines")],
        name === "Normal" && element("w:widowControl"),
        element("w:spacing", { "w:before": twips(before), "w:after": twips(after), ...line }),
        name === "Table Text" && [element("w:ind", { "w:firstLine": 0 }), valued("w:jc", "left")],
        level > 0 && valued("w:outlineLvl", level - 1),
      ]),
      element("w:rPr", {}, [
        emphasis("w:b", bold),
        isOurs && valued("w:color", hex(colour)),
        sized(isOurs ? size : (size * typeSize(word)) / LOOKS.text.size),
      ]),
    ],
  );
}

/** The `w:pStyle` for the document's style of this name. Ours is added if it has none. */
export function styleNamed(word: WordFile, name: HouseStyle): XmlElement {
  if (!word.styles.named(name)) word.styles.add(styleOf(word, name, false));
  return valued("w:pStyle", word.styles.named(name)?.attributes["w:styleId"] ?? "");
}

/** Gives a new document our look. */
export function addHouseStyles(word: WordFile): void {
  word.ensurePart("styles").add(xml`<w:docDefaults><w:rPrDefault><w:rPr>
    <w:rFonts w:ascii="${FONT}" w:hAnsi="${FONT}" w:cs="${FONT}"/>${sized(LOOKS.text.size)}</w:rPr></w:rPrDefault></w:docDefaults>`);
  for (const name of Object.keys(HOUSE_STYLES) as HouseStyle[]) word.styles.add(styleOf(word, name, true));
}
