// Named styles, so that whoever edits the file can restyle it, and Word can list its headings.
import {
  CAPTION_GAP,
  CODE_PADDING,
  COLOURS,
  type Colours,
  LOOKS,
  type Look,
  QUOTE,
  TOC_INDENT,
} from "../../report/theme.js";
import { type Children, element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { valAt, valued } from "../markup.js";
import type { WordFile } from "../word-file.js";
import { borderOf, emphasis, hex, sized, twips } from "./text.js";

/** On every machine that has Word, and other programs have stand-ins of the same widths. */
export const WORD_FONTS = { text: "Arial", code: "Courier New" } as const;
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
  "heading 4": LOOKS.heading4,
  "heading 5": LOOKS.heading4,
  "heading 6": LOOKS.heading4,
  "List Paragraph": LOOKS.item,
  "Table Text": LOOKS.cell,
  Quote: LOOKS.quote,
  "HTML Preformatted": LOOKS.code,
  "TOC Heading": LOOKS.heading1,
  "toc 1": LOOKS.toc1,
  "toc 2": LOOKS.toc2,
  "toc 3": LOOKS.toc2,
  caption: { ...LOOKS.caption, before: CAPTION_GAP },
  "footnote text": LOOKS.footnote,
  header: LOOKS.footer,
  footer: LOOKS.footer,
} as const satisfies Record<string, Look>;

const RUN_STYLES = {
  Hyperlink: ({ link }) => [valued("w:color", hex(link)), valued("w:u", "single")],
  "HTML Code": () => fontsNamed(WORD_FONTS.code),
  "footnote reference": () => valued("w:vertAlign", "superscript"),
} satisfies Record<string, (colours: Colours) => Children>;

/** The look of a document that is ours from the start. */
export interface HouseLook {
  colours: Colours;
  font: string;
  language: string;
  hasCover: boolean;
  /** Between the margins, in points. */
  width: number;
}

export type HouseStyle = keyof typeof HOUSE_STYLES;

export function isHouseStyle(name: string): name is HouseStyle {
  return Object.hasOwn(HOUSE_STYLES, name);
}

/** In points: the size of a paragraph that names this style, or none. */
export function typeSize({ styles }: WordFile, id?: string): number {
  const run = element("w:r");
  element("w:p", {}, [id !== undefined && element("w:pPr", {}, valued("w:pStyle", id)), run]);
  return Number(valAt(styles.runProperty(run, "w:sz"))) / 2 || UNSTATED_SIZE;
}

function fontsNamed(font: string): XmlElement {
  return element("w:rFonts", { "w:ascii": font, "w:hAnsi": font, "w:cs": font });
}

function freeId({ styles }: WordFile, name: string): string {
  let id = name.replace(/(?:^| )(.)/g, (_, letter) => letter.toUpperCase()).replace(/^Toc/, "TOC");
  while (styles.get(id)) id += "0";
  return id;
}

/** The bar beside a quote. */
export function quoteBar(side: "w:left" | "w:right", { rule }: Colours): XmlElement {
  return element("w:pBdr", {}, borderOf(side, rule, QUOTE.bar, Math.round(QUOTE.indent - QUOTE.bar)));
}

/** The stop for the contents' page numbers. */
export function leaderStop(width: number): XmlElement {
  return element("w:tabs", {}, element("w:tab", { "w:val": "right", "w:leader": "dot", "w:pos": twips(width) }));
}

/** What a style has beyond its type and spacing. */
function particulars(name: HouseStyle, house: HouseLook | undefined): Children {
  const [colours, tocLevel] = [house?.colours ?? COLOURS, Number(/^toc (\d)$/.exec(name)?.[1])];
  if (name === "Normal") return element("w:widowControl");
  if (name === "Table Text") return [element("w:ind", { "w:firstLine": 0 }), valued("w:jc", "left")];
  if (name === "Quote") return [quoteBar("w:left", colours), element("w:ind", { "w:left": twips(QUOTE.indent) })];
  if (tocLevel > 0) {
    // With an indent at the right as well, LibreOffice would lose the page numbers.
    return [house && leaderStop(house.width), element("w:ind", { "w:left": twips((tocLevel - 1) * TOC_INDENT.level) })];
  }
  if (name !== "HTML Preformatted") return [];
  const sides = ["w:top", "w:left", "w:bottom", "w:right"].map((side) =>
    borderOf(side, colours.band, 1, CODE_PADDING - 1),
  );
  return [
    element("w:pBdr", {}, sides),
    element("w:shd", { "w:val": "clear", "w:fill": hex(colours.band) }),
    element("w:ind", { "w:left": twips(CODE_PADDING), "w:right": twips(CODE_PADDING) }),
  ];
}

/** In someone else's document it keeps their font, colour and line spacing, and is sized to their text. */
function styleOf(word: WordFile, name: HouseStyle, house?: HouseLook): XmlElement {
  const onCover: Partial<Record<HouseStyle, Look>> = house?.hasCover
    ? { Title: LOOKS.coverTitle, Subtitle: LOOKS.coverSubtitle }
    : {};
  const { size, leading, colour, bold, before, after }: Look = onCover[name] ?? HOUSE_STYLES[name];
  const [level, base] = [Number(/^heading (\d)$/.exec(name)?.[1]), word.styles.defaultId];
  // In points, so that the pages break in the same places whatever the font's own line height.
  const line = house && { "w:line": twips(size * leading), "w:lineRule": "atLeast" };
  const leads = level > 0 || name === "Title" || name === "TOC Heading";
  return element(
    "w:style",
    { "w:type": "paragraph", "w:default": name === "Normal" ? 1 : undefined, "w:styleId": freeId(word, name) },
    [
      valued("w:name", name),
      base !== undefined && [valued("w:basedOn", base), leads && valued("w:next", base)],
      element("w:qFormat"),
      element("w:pPr", {}, [
        leads && [element("w:keepNext"), element("w:keepLines")],
        element("w:spacing", { "w:before": twips(before), "w:after": twips(after), ...line }),
        particulars(name, house),
        level > 0 && valued("w:outlineLvl", level - 1),
      ]),
      element("w:rPr", {}, [
        name === "HTML Preformatted" && fontsNamed(WORD_FONTS.code),
        emphasis("w:b", bold),
        house && valued("w:color", hex(house.colours[colour])),
        sized(house ? size : (size * typeSize(word)) / LOOKS.text.size),
      ]),
    ],
  );
}

/** The `w:pStyle` for the document's style of this name. Ours is added if it has none. */
export function styleNamed(word: WordFile, name: HouseStyle): XmlElement {
  if (!word.styles.named(name)) word.styles.add(styleOf(word, name));
  return valued("w:pStyle", word.styles.named(name)?.attributes["w:styleId"] ?? "");
}

/** The `w:rStyle` for the document's style of this name. Ours is added if it has none. */
export function runStyleNamed(word: WordFile, name: keyof typeof RUN_STYLES, colours: Colours = COLOURS): XmlElement {
  if (!word.styles.named(name)) {
    const content = [valued("w:name", name), element("w:rPr", {}, RUN_STYLES[name](colours))];
    word.styles.add(element("w:style", { "w:type": "character", "w:styleId": freeId(word, name) }, content));
  }
  return valued("w:rStyle", word.styles.named(name)?.attributes["w:styleId"] ?? "");
}

/** Word keeps a language for each of three kinds of script. */
function languageElement(tag: string): XmlElement {
  const { script = "" } = new Intl.Locale(tag).maximize();
  const kind = /Latn|Cyrl|Grek/.test(script) ? "w:val" : /Han|Jpan|Kore/.test(script) ? "w:eastAsia" : "w:bidi";
  return element("w:lang", { [kind]: tag });
}

/** Gives a new document our look. */
export function addHouseStyles(word: WordFile, house: HouseLook): void {
  const usual = element("w:rPr", {}, [fontsNamed(house.font), sized(LOOKS.text.size), languageElement(house.language)]);
  word.ensurePart("styles").add(element("w:docDefaults", {}, element("w:rPrDefault", {}, usual)));
  for (const name of Object.keys(HOUSE_STYLES) as HouseStyle[]) word.styles.add(styleOf(word, name, house));
  runStyleNamed(word, "Hyperlink", house.colours);
}
