import { extent } from "../../charts/numbers.js";
import type { ChartSpec } from "../../charts/spec.js";
import { runsLeftward } from "../../fonts/direction.js";
import { type Children, element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { runStyle, type TextLook, textParagraph } from "../write-text.js";

const MAX_DECIMALS = 8;

/** One of a chart's elements, holding others. */
export function chartNode(name: string, ...children: Children[]): XmlElement {
  return element(`c:${name}`, {}, children);
}

/** Elements that each hold one value, in the order given, which the schema fixes. */
export function flags(values: Record<string, string | number | undefined>): XmlElement[] {
  return Object.entries(values).flatMap(([name, val]) => (val === undefined ? [] : element(`c:${name}`, { val })));
}

export function textStyle(look: TextLook, wrap?: "none"): XmlElement {
  const style = runStyle("a:defRPr", look);
  return xml`<c:txPr>${element("a:bodyPr", { wrap })}<a:lstStyle/><a:p><a:pPr>${style}</a:pPr></a:p></c:txPr>`;
}

/** What a legend or an axis needs if its words run from right to left. */
export function leftwardStyle(words: readonly string[], look: TextLook): XmlElement | undefined {
  if (!runsLeftward(words.join(" "))) return undefined;
  const style = textStyle(look);
  style.child("a:p", "a:pPr")?.set({ rtl: 1 });
  return style;
}

export function titleElement(text: string | undefined, look: TextLook, upright = false): XmlElement | undefined {
  if (!text) return undefined;
  const settings = element("a:bodyPr", upright ? { rot: -5_400_000, vert: "horz" } : {});
  const rich = chartNode("rich", settings, element("a:lstStyle"), textParagraph(text, look));
  return chartNode("title", chartNode("tx", rich), flags({ overlay: 0 }));
}

/** With no code, numbers are shown as their cells show them. */
export function formatElement(code: string | undefined, ofCells = "General"): XmlElement {
  return element("c:numFmt", { formatCode: code ?? ofCells, sourceLinked: +(code === undefined) });
}

/** A format with the spec's units, and the fewest decimals that show these values: exactly, or to three figures. */
export function valueFormat(
  { prefix = "", suffix = "" }: Pick<ChartSpec, "prefix" | "suffix">,
  values: number[],
  exactly = false,
): string {
  const [smallest, largest] = extent(values.filter(Boolean).map(Math.abs));
  const [unit, scaling] =
    smallest >= 1e9 ? [1e9, ',,,"B"'] : largest >= 1e6 && smallest >= 1e5 ? [1e6, ',,"M"'] : [1, ""];
  const enough = (decimals: number): boolean =>
    values.every((value) => {
      const scaled = (Math.abs(value) / unit) * 10 ** decimals;
      return (
        Math.abs(scaled - Math.round(scaled)) < 1e-6 ||
        (!exactly && scaled >= 10 && (largest / unit) * 10 ** decimals >= 100)
      );
    });
  let decimals = 0;
  while (decimals < MAX_DECIMALS && !enough(decimals)) decimals++;
  const literal = (text: string): string => text && `"${text.replaceAll('"', '"\\""')}"`;
  const [before, after] = [literal(prefix), literal(suffix)];
  const amount = `${before}#,##0${decimals ? "." : ""}${"0".repeat(decimals)}${scaling}${after}`;
  return `${amount};-${amount};${before}0${after}`;
}
