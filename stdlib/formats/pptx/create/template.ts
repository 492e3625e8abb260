import { PALETTE } from "../../charts/palette.js";
import { BODY, COLOURS, CONTENT, FONT, RULES, SLOTS, type Slot } from "./design.js";
import {
  boxSettings,
  canvas,
  DRAWING_NAMESPACES,
  type Drawn,
  emu,
  NAMESPACES,
  paragraph,
  runStyle,
  shape,
} from "./markup.js";

export const PLACEHOLDERS = {
  coverTitle: 'type="ctrTitle"',
  subtitle: 'type="subTitle" idx="1"',
  sectionTitle: 'type="title"',
  title: 'type="title"',
  body: 'idx="1"',
  footer: 'type="ftr" sz="quarter" idx="11"',
  number: 'type="sldNum" sz="quarter" idx="12"',
} as const;

const ACCENTS = PALETTE.slice(0, 6).map((colour, index) => [`accent${index + 1}`, colour.slice(1).toUpperCase()]);
const COLOUR_MAP = `<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" ${ACCENTS.map(([name]) => `${name}="${name}"`).join(" ")} hlink="hlink" folHlink="folHlink"/>`;
export const SAME_COLOURS = "<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>";
export const NOTES_PAGE = { width: 540, height: 720 } as const;

export function theme(): string {
  const { tx1, bg1, tx2, bg2 } = COLOURS;
  const links = [
    ["hlink", ACCENTS[0]?.[1]],
    ["folHlink", ACCENTS[4]?.[1]],
  ];
  const colours = [["dk1", tx1], ["lt1", bg1], ["dk2", tx2], ["lt2", bg2], ...ACCENTS, ...links];
  const faces = `<a:latin typeface="${FONT}"/><a:ea typeface=""/><a:cs typeface=""/>`;
  const plain = '<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>';
  // A theme must have three of each style.
  const three = (list: string, style: string): string => `<a:${list}>${style.repeat(3)}</a:${list}>`;
  return `<a:theme ${DRAWING_NAMESPACES} name="Workbench"><a:themeElements>
<a:clrScheme name="Workbench">${colours.map(([name, hex]) => `<a:${name}><a:srgbClr val="${hex}"/></a:${name}>`).join("")}</a:clrScheme>
<a:fontScheme name="Workbench"><a:majorFont>${faces}</a:majorFont><a:minorFont>${faces}</a:minorFont></a:fontScheme>
<a:fmtScheme name="Workbench">${three("fillStyleLst", plain)}${three("lnStyleLst", `<a:ln w="9525">${plain}</a:ln>`)}
${three("effectStyleLst", "<a:effectStyle><a:effectLst/></a:effectStyle>")}${three("bgFillStyleLst", plain)}</a:fmtScheme>
</a:themeElements></a:theme>`;
}

function themeFont(kind: "mj" | "mn"): string {
  return `<a:latin typeface="+${kind}-lt"/><a:ea typeface="+${kind}-ea"/><a:cs typeface="+${kind}-cs"/>`;
}

/** The style of text that is in no placeholder. */
export const PLAIN_STYLE = `<a:lvl1pPr>${runStyle("defRPr", { size: 18, colour: "tx1" }, themeFont("mn"))}</a:lvl1pPr>`;

function slotStyle(slot: Slot, font = ""): string {
  return `<a:lvl1pPr marL="0" indent="0" algn="${slot.align ?? "l"}"><a:buNone/>${runStyle("defRPr", slot, font)}</a:lvl1pPr>`;
}

/** A bullet's type size, when the first level's is `size`. */
export function sizeAt(level: number, size: number): number {
  return size - BODY.step * Math.min(level, 2);
}

export function spaceBefore(level: number): number {
  return BODY.before[level === 0 ? 0 : 1];
}

function bulletStyle(level: number): string {
  const tag = `a:lvl${level + 1}pPr`;
  return `<${tag} marL="${emu(BODY.indent * (level + 1))}" indent="${-emu(BODY.indent)}" algn="l">
<a:spcBef><a:spcPct val="${spaceBefore(level) * 100_000}"/></a:spcBef><a:buClr><a:schemeClr val="accent1"/></a:buClr>
<a:buFont typeface="${FONT}"/><a:buChar char="${level % 2 ? "–" : "•"}"/>
${runStyle("defRPr", { size: sizeAt(level, BODY.size), colour: "tx1" }, themeFont("mn"))}</${tag}>`;
}

export function slideNumber(shown: string): string {
  return `<a:p><a:fld id="{5B1F6C0E-3D52-4A7B-9C84-2E6A1D7F4B90}" type="slidenum"><a:rPr/><a:t>${shown}</a:t></a:fld></a:p>`;
}

/** A placeholder that says where its text goes and how it looks. */
function defined(name: keyof typeof SLOTS, paragraphs: string): Drawn {
  const slot = SLOTS[name];
  const looks = {
    frame: slot.frame,
    settings: boxSettings(slot.anchor),
    listStyle: name === "title" ? "" : slotStyle(slot),
  };
  return shape({ name, placeholder: PLACEHOLDERS[name], paragraphs, ...looks });
}

const TITLE_PROMPT = paragraph("Add a title");
const TEXT_PROMPT = paragraph("Add text");

export function master(layoutList: string): string {
  const body = { name: "body", placeholder: 'type="body" idx="1"', frame: CONTENT, settings: boxSettings("t") };
  const shapes = [
    defined("title", TITLE_PROMPT),
    shape({ ...body, paragraphs: TEXT_PROMPT }),
    defined("footer", paragraph("")),
    defined("number", slideNumber("‹#›")),
    shape({ name: "rule", frame: RULES.title, colour: "accent1" }),
  ];
  const bullets = Array.from({ length: BODY.levels }, (_, level) => bulletStyle(level)).join("");
  return `<p:sldMaster ${NAMESPACES}>${canvas(shapes, { ground: "bg1" })}${COLOUR_MAP}<p:sldLayoutIdLst>${layoutList}</p:sldLayoutIdLst>
<p:txStyles><p:titleStyle>${slotStyle(SLOTS.title, themeFont("mj"))}</p:titleStyle><p:bodyStyle>${bullets}</p:bodyStyle>
<p:otherStyle>${PLAIN_STYLE}</p:otherStyle></p:txStyles></p:sldMaster>`;
}

/** A placeholder that takes its place and looks from its layout or master. */
export function inherited(name: keyof typeof PLACEHOLDERS, paragraphs: string): Drawn {
  return shape({ name, placeholder: PLACEHOLDERS[name], paragraphs });
}

/** By their `type`. */
export const LAYOUTS = {
  title: "Title Slide",
  obj: "Title and Content",
  titleOnly: "Title Only",
  secHead: "Section Header",
};
export type Layout = keyof typeof LAYOUTS;

export function layout(type: Layout, footer: string): string {
  const margins = [inherited("footer", footer), inherited("number", slideNumber("‹#›"))];
  const rule = shape({ name: "rule", frame: RULES.cover, colour: type === "title" ? "accent2" : "accent1" });
  const shapes = {
    title: [defined("coverTitle", TITLE_PROMPT), defined("subtitle", TEXT_PROMPT), rule],
    secHead: [defined("sectionTitle", TITLE_PROMPT), ...margins, rule],
    obj: [inherited("title", TITLE_PROMPT), inherited("body", TEXT_PROMPT), ...margins],
    titleOnly: [inherited("title", TITLE_PROMPT), ...margins],
  }[type];
  const ground = type === "title" ? "tx2" : type === "secHead" ? "bg2" : undefined;
  return `<p:sldLayout ${NAMESPACES} showMasterSp="${ground ? 0 : 1}" type="${type}" preserve="1">${canvas(shapes, { name: LAYOUTS[type], ground })}${SAME_COLOURS}</p:sldLayout>`;
}

function notesCanvas(text: string, placed: boolean): string {
  const picture = placed ? { x: 54, y: 54, width: 432, height: 243 } : undefined;
  const frame = placed ? { x: 54, y: 324, width: 432, height: 342 } : undefined;
  const paragraphs = text
    .split("\n")
    .map((line) => paragraph(line))
    .join("");
  return canvas([
    shape({ name: "slide", placeholder: 'type="sldImg" idx="2"', frame: picture }),
    shape({ name: "notes", placeholder: 'type="body" idx="1"', frame, paragraphs }),
  ]);
}

export function notesMaster(): string {
  const style = `<a:lvl1pPr>${runStyle("defRPr", { size: 12, colour: "tx1" }, themeFont("mn"))}</a:lvl1pPr>`;
  return `<p:notesMaster ${NAMESPACES}>${notesCanvas("Add notes", true)}${COLOUR_MAP}<p:notesStyle>${style}</p:notesStyle></p:notesMaster>`;
}

export function notesPage(text: string): string {
  return `<p:notes ${NAMESPACES}>${notesCanvas(text, false)}${SAME_COLOURS}</p:notes>`;
}
