import { type Colour, emu, percentage } from "../../drawing/paint.js";
import { COLOUR_MAP, themedStyle, themeElement } from "../../drawing/theme.js";
import { type TextLook, textParagraph } from "../../drawing/write-text.js";
import { Package } from "../../opc/package.js";
import { element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { Deck } from "../read/deck.js";
import type { Frame } from "../read/geometry.js";
import { blankPlaceholder, LIST_LEVELS } from "../read/layouts.js";
import { INDENT } from "./design.js";
import { boxSettings, canvas, card, filled, masterColours, slideNumber } from "./markup.js";

/** Lengths are in points. The slide is PowerPoint's widescreen one. */
const PAGE = { width: 960, height: 540 };
export const NOTES_PAGE = { width: 540, height: 720 };
/** Every machine has it or a font of the same widths, so text breaks where we expect. */
export const FONT = "Arial";
/** The least id that the format allows a master or layout. */
const FIRST_ID = 2 ** 31;
/** Running text. The next two levels are each smaller by `step`, and the space before a bullet is in lines. */
const BODY = { size: 22, step: 2, before: 0.6, beforeDeeper: 0.25 };

interface Place {
  placeholder: Record<string, string>;
  frame: Frame;
  anchor: string;
  /** Without one, it takes the master's style for titles or for running text. */
  look?: TextLook;
}

const across = { x: 56, width: 848 };
const heading = { frame: { x: 80, y: 110, width: 800, height: 170 }, anchor: "b" };
const marginal = { size: 10, colour: "muted" } as const;

const PLACES = {
  title: { placeholder: { type: "title" }, frame: { ...across, y: 22, height: 68 }, anchor: "b" },
  body: { placeholder: { type: "body", idx: "1" }, frame: { ...across, y: 124, height: 364 }, anchor: "t" },
  footer: {
    placeholder: { type: "ftr", sz: "quarter", idx: "11" },
    frame: { x: 56, y: 504, width: 780, height: 22 },
    anchor: "ctr",
    look: marginal,
  },
  number: {
    placeholder: { type: "sldNum", sz: "quarter", idx: "12" },
    frame: { x: 844, y: 504, width: 60, height: 22 },
    anchor: "ctr",
    look: { ...marginal, align: "r" },
  },
  cover: { ...heading, placeholder: { type: "ctrTitle" }, look: { size: 44, colour: "bg1" } },
  section: { ...heading, placeholder: { type: "title" }, look: { size: 36 } },
  subtitle: {
    placeholder: { type: "subTitle", idx: "1" },
    frame: { x: 80, y: 324, width: 800, height: 130 },
    anchor: "t",
    look: { size: 20, colour: "bg2" },
  },
} satisfies Record<string, Place>;

const RULES = { title: { x: 56, y: 98, width: 56, height: 3 }, cover: { x: 80, y: 299, width: 88, height: 4 } };

function plainLevel(look: TextLook, font?: "mj"): XmlElement {
  return xml`<a:lvl1pPr marL="0" indent="0" algn="${look.align ?? "l"}"><a:buNone/>${themedStyle(look, font)}</a:lvl1pPr>`;
}

function bulletLevel(level: number): XmlElement {
  const before = percentage(level === 0 ? BODY.before : BODY.beforeDeeper);
  return element(`a:lvl${level + 1}pPr`, { marL: emu(INDENT * (level + 1)), indent: -emu(INDENT), algn: "l" }, [
    xml`<a:spcBef><a:spcPct val="${before}"/></a:spcBef>`,
    xml`<a:buClr><a:schemeClr val="accent1"/></a:buClr>`,
    element("a:buFont", { typeface: FONT }),
    element("a:buChar", { char: level % 2 ? "–" : "•" }),
    themedStyle({ size: BODY.size - BODY.step * Math.min(level, 2), colour: "tx1" }),
  ]);
}

/** A placeholder that says where its text goes and how it looks. */
function defined(name: string, { placeholder, frame, anchor, look }: Place, prompt: XmlElement): XmlElement {
  const shape = filled(blankPlaceholder(name, placeholder), [prompt], frame);
  const text = shape.ensure("p:txBody");
  text.put(boxSettings(anchor));
  if (look) text.ensure("a:lstStyle").append(plainLevel(look, name === "title" ? "mj" : undefined));
  return shape;
}

function layouts(footer: string): XmlElement[] {
  const inherited = (name: string, placeholder: Place["placeholder"], text: XmlElement): XmlElement =>
    filled(blankPlaceholder(name, placeholder), [text]);
  const [title, body] = [textParagraph("Add a title"), textParagraph("Add text")];
  const heads = inherited("title", PLACES.title.placeholder, title.clone());
  const margins = [
    inherited("footer", PLACES.footer.placeholder, textParagraph(footer)),
    inherited("number", PLACES.number.placeholder, slideNumber("‹#›")),
  ];
  const kinds: Array<[type: string, name: string, shapes: XmlElement[], ground?: Colour]> = [
    [
      "title",
      "Title Slide",
      [
        defined("title", PLACES.cover, title.clone()),
        defined("subtitle", PLACES.subtitle, body.clone()),
        card("rule", RULES.cover, "accent2"),
      ],
      "tx2",
    ],
    ["obj", "Title and Content", [heads, inherited("body", { idx: "1" }, body), ...margins]],
    ["titleOnly", "Title Only", [heads, ...margins]],
    [
      "secHead",
      "Section Header",
      [defined("title", PLACES.section, title), ...margins, card("rule", RULES.cover, "accent1")],
      "bg2",
    ],
  ];
  return kinds.map(([type, name, shapes, ground]) => {
    const content = canvas(
      shapes.map((shape) => shape.clone()),
      { name, ground },
    );
    return element("p:sldLayout", { showMasterSp: +!ground, type, preserve: 1 }, [content, masterColours()]);
  });
}

/** Our own template: a master and four layouts, with no slides. They pass `footer` on to slides that are added. */
export function blankDeck(path: string, footer: string): Deck {
  const plain = (): XmlElement => plainLevel({ size: 18, colour: "tx1" });
  const file = Package.create(
    "pptx",
    path,
    xml`<p:presentation><p:sldSz cx="${emu(PAGE.width)}" cy="${emu(PAGE.height)}"/>
      <p:notesSz cx="${emu(NOTES_PAGE.width)}" cy="${emu(NOTES_PAGE.height)}"/>
      <p:defaultTextStyle>${plain()}</p:defaultTextStyle></p:presentation>`,
  );
  const shapes = [
    defined("title", PLACES.title, textParagraph("Add a title")),
    defined("body", PLACES.body, textParagraph("Add text")),
    defined("footer", PLACES.footer, textParagraph("")),
    defined("number", PLACES.number, slideNumber("‹#›")),
    card("rule", RULES.title, "accent1"),
  ];
  const { main } = file;
  const { id, part: master } = main.add(
    "slideMaster",
    xml`<p:sldMaster>${canvas(shapes, { ground: "bg1" })}${element("p:clrMap", COLOUR_MAP)}<p:sldLayoutIdLst/>
      <p:txStyles><p:titleStyle>${plainLevel({ size: 28, bold: true, colour: "tx2" }, "mj")}</p:titleStyle>
      <p:bodyStyle>${Array.from({ length: LIST_LEVELS }, (_, level) => bulletLevel(level))}</p:bodyStyle>
      <p:otherStyle>${plain()}</p:otherStyle></p:txStyles></p:sldMaster>`,
  );
  main.xml.ensure("p:sldMasterIdLst").append(element("p:sldMasterId", { id: FIRST_ID, "r:id": id }));
  for (const [index, root] of layouts(footer).entries()) {
    const layout = master.add("slideLayout", root);
    layout.part.link("slideMaster", master);
    master.xml
      .ensure("p:sldLayoutIdLst")
      .append(element("p:sldLayoutId", { id: FIRST_ID + index + 1, "r:id": layout.id }));
  }
  main.link("theme", master.add("theme", themeElement(FONT)).part);
  main.add("presProps", element("p:presentationPr"));
  main.add("viewProps", element("p:viewPr"));
  main.add("tableStyles", element("a:tblStyleLst", { def: "{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}" }));
  return new Deck(file);
}
