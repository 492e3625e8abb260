import type { Span } from "../../report/schema.js";
import { COLOURS, LIST_INDENT, LOOKS, type Look } from "../../report/theme.js";
import type { Frame, Strip } from "./flow.js";
import type { Typesetter } from "./typesetter.js";

/** Where the baseline lies below the top of a line, so that capitals sit in its middle. */
export function baselineOf({ size, leading }: Pick<Look, "size" | "leading">): number {
  return size * (leading / 2 + 0.36);
}

/** A strip for each line. Neither the first nor the last is left alone on a page. */
export function paragraph(type: Typesetter, spans: readonly Span[], look: Look, frame: Frame): Strip[] {
  const lines = type.wrap(type.words(spans, { bold: look.bold }), frame.width / look.size);
  return lines.map((line, index) => ({
    height: look.size * look.leading,
    before: index === 0 ? look.before : 0,
    after: index === lines.length - 1 ? look.after : 0,
    blank: line.width < 1e-6,
    keepWithNext: lines.length > 1 && (index === 0 || index === lines.length - 2),
    draw: (top) => type.draw(line, frame.left, top + baselineOf(look), look.size, look.colour),
  }));
}

export function keptWithNext(strips: readonly Strip[]): Strip[] {
  return strips.map((strip) => ({ ...strip, keepWithNext: true }));
}

/** The same strips, with `draw` called just before the first. */
export function ledBy(draw: (top: number) => void, strips: readonly Strip[]): Strip[] {
  const [first, ...rest] = strips;
  if (!first) return [];
  const drawBoth = (top: number): void => {
    draw(top);
    first.draw(top);
  };
  return [{ ...first, blank: false, draw: drawBoth }, ...rest];
}

export function list(type: Typesetter, items: readonly Span[][], numbered: boolean, frame: Frame): Strip[] {
  const { size } = LOOKS.item;
  const markerOf = (index: number): string => (numbered ? `${index + 1}.` : "•");
  const indent = Math.max(LIST_INDENT, (type.line(markerOf(items.length), { tabular: true }).width + 0.6) * size);
  const inner = { ...frame, left: frame.left + indent, width: frame.width - indent };
  return items.flatMap((spans, index) => {
    const marker = type.line(markerOf(index), { tabular: true });
    const left = inner.left - (marker.width + 0.6) * size;
    const look = index === items.length - 1 ? LOOKS.text : LOOKS.item;
    return ledBy(
      (top) => type.draw(marker, left, top + baselineOf(look), size, COLOURS.accent),
      paragraph(type, spans, look, inner),
    );
  });
}
