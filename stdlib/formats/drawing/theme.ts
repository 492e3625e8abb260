import { element, xml } from "../xml/build.js";
import type { XmlElement } from "../xml/element.js";
import { THEME_ACCENTS, THEME_COLOURS } from "./paint.js";
import { runStyle, type TextLook } from "./write-text.js";

const ACCENTS = Array.from({ length: THEME_ACCENTS }, (_, index) => `accent${index + 1}`);
const UNMAPPED = [...ACCENTS, "hlink", "folHlink"];

/** Which of a theme's colours each name means, for dark text on a light ground. */
export const COLOUR_MAP: Readonly<Record<string, string>> = {
  tx1: "dk1",
  bg1: "lt1",
  tx2: "dk2",
  bg2: "lt2",
  ...Object.fromEntries(UNMAPPED.map((name) => [name, name])),
};

/** Our own theme, set in one font, and perhaps with another first accent. */
export function themeElement(font: string, accent?: string): XmlElement {
  const values: typeof THEME_COLOURS = {
    ...THEME_COLOURS,
    ...(accent && { accent1: accent.slice(1).toUpperCase() }),
    hlink: `${THEME_COLOURS.accent1}`,
    folHlink: `${THEME_COLOURS.accent5}`,
  };
  const colours = Object.entries(COLOUR_MAP).map(([name, slot]) =>
    element(`a:${slot}`, {}, element("a:srgbClr", { val: values[name] })),
  );
  const faces = ["a:majorFont", "a:minorFont"].map((name) =>
    element(
      name,
      {},
      Object.entries({ latin: font, ea: "", cs: "" }).map(([script, typeface]) => element(`a:${script}`, { typeface })),
    ),
  );
  const plain = xml`<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>`;
  const styles = Object.entries({
    fillStyleLst: plain,
    lnStyleLst: xml`<a:ln w="9525">${plain.clone()}</a:ln>`,
    effectStyleLst: xml`<a:effectStyle><a:effectLst/></a:effectStyle>`,
    bgFillStyleLst: plain,
    // A theme must have three of each.
  }).map(([list, style]) => element(`a:${list}`, {}, [style.clone(), style.clone(), style.clone()]));
  return xml`<a:theme name="Workbench"><a:themeElements><a:clrScheme name="Workbench">${colours}</a:clrScheme>
    <a:fontScheme name="Workbench">${faces}</a:fontScheme><a:fmtScheme name="Workbench">${styles}</a:fmtScheme>
    </a:themeElements></a:theme>`;
}

/** The `a:defRPr` of a list style, in the theme's font for headings (`mj`) or for all else (`mn`). */
export function themedStyle(look: TextLook, kind: "mj" | "mn" = "mn"): XmlElement {
  const scripts = Object.entries({ latin: "lt", ea: "ea", cs: "cs" });
  return runStyle(
    "a:defRPr",
    look,
    scripts.map(([name, script]) => element(`a:${name}`, { typeface: `+${kind}-${script}` })),
  );
}
