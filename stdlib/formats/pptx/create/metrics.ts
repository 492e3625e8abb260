import { textParagraph } from "../../drawing/write-text.js";
import { LEADING } from "../measure/lines.js";
import type { Stage } from "./design.js";
import { largestSize, linesWithin, plainParagraph } from "./fitting.js";
import { boxSettings, card, type Drawn } from "./markup.js";
import type { Metric } from "./schema.js";

/** The height of a row of cards and its largest type: above other content, as a slide's whole content, and one alone. */
const SCALES = {
  band: { height: 92, value: 32, caption: 14 },
  row: { height: 200, value: 48, caption: 18 },
  hero: { height: 300, value: 96, caption: 24 },
} as const;
const SMALLEST = { value: 14, caption: 10 } as const;
const INSET = 12;
const BETWEEN = 16;

/** Headline figures as a row of cards in one type size. It gives the height that it took. */
export function drawMetrics(
  metrics: Metric[],
  { room, font }: Stage,
  alone: boolean,
): { shapes: Drawn[]; height: number } {
  const usual = SCALES[alone ? (metrics.length === 1 ? "hero" : "row") : "band"];
  const scale = { ...usual, height: Math.min(usual.height, room.height) };
  const width = (room.width - BETWEEN * (metrics.length - 1)) / metrics.length;
  const sizeOf = (key: keyof Metric, height: (size: number) => number): number => {
    const fits = (size: number): boolean =>
      metrics.every(
        (metric) =>
          linesWithin([plainParagraph(metric[key], font, size, key === "value")], {
            width: width - 2 * INSET,
            height: height(size),
          }).whole,
      );
    const size = largestSize(scale[key], SMALLEST[key], fits);
    if (size !== undefined) return size;
    throw new RangeError(`a metric's ${key} is too long for its card. Shorten it, or show fewer metrics on the slide.`);
  };
  const valueSize = sizeOf("value", (size) => size * LEADING);
  const captionSize = sizeOf("caption", () => scale.height - valueSize * LEADING - INSET);
  const y = alone ? room.y + (room.height - scale.height) / 3 : room.y;
  // Cards are filled from the top, by the longest caption, so that their figures line up.
  const captions = metrics.map(({ caption }) =>
    caption
      ? linesWithin([plainParagraph(caption, font, captionSize)], { width: width - 2 * INSET, height: scale.height })
          .height
      : 0,
  );
  const top = (scale.height - valueSize * LEADING - Math.max(...captions)) / 2;
  const shapes = metrics.map(
    ({ value, caption }, index): Drawn =>
      () =>
        card("metric", { x: room.x + index * (width + BETWEEN), y, width, height: scale.height }, "bg2", [
          boxSettings("t", INSET, top),
          textParagraph(value, { size: valueSize, bold: true, colour: "accent1", align: "ctr" }),
          caption !== "" && textParagraph(caption, { size: captionSize, colour: "muted", align: "ctr" }),
        ]),
  );
  return { shapes, height: scale.height };
}
