import type { DeckSummary, ShapeSummary } from "../../../slides/api.js";
import { readChart } from "../../drawing/chart/read.js";
import { graphicPart } from "../../drawing/graphic.js";
import { isMarginal, shownText } from "./content.js";
import type { Deck, Slide } from "./deck.js";
import { layoutsOf, uniquelyNamed } from "./layouts.js";
import { graphicDataOf, type Shape } from "./shapes.js";

/** Enough of a text to know it by. */
const QUOTED_CHARACTERS = 60;
const PLACEHOLDER_KINDS: Readonly<Record<string, string>> = {
  subTitle: "subtitle",
  obj: "body",
  ftr: "footer",
  dt: "date",
  sldNum: "number",
  tbl: "table",
  pic: "picture",
  clipArt: "picture",
  dgm: "diagram",
};

/** What a shape is, in the words of `describe` and `edit`. An empty placeholder is what it waits for. */
export function kindName(shape: Shape): string {
  const { kind, role } = shape;
  if (kind !== "shape") return kind;
  return role ? (PLACEHOLDER_KINDS[role] ?? role) : shownText(shape) ? "text" : "shape";
}

/** A slide's shapes, each under a name that no other has. */
export function namedShapes({ shapes }: Slide): Shape[] {
  return uniquelyNamed(shapes.map((shape) => (shape.name ? shape : { ...shape, name: kindName(shape) })));
}

function summaryOf(shape: Shape): ShapeSummary {
  const { name, kind, table, hidden } = shape;
  const text = Array.from(shownText(shape).slice(0, 2 * QUOTED_CHARACTERS));
  const part = kind === "chart" && graphicPart(shape.part, graphicDataOf(shape.element));
  const chart = part ? readChart(part) : undefined;
  return {
    name,
    kind: kindName(shape),
    ...(text.length > 0 && {
      text: text.slice(0, QUOTED_CHARACTERS).join("") + (text.length > QUOTED_CHARACTERS ? "…" : ""),
    }),
    ...(table && { rows: table.rows.length, columns: table.widths.length }),
    ...(chart && { type: chart.type, series: chart.series.map((each) => each.name) }),
    ...(hidden && { hidden }),
  };
}

/** The names that `edit` takes. Lines and shapes with no text are left out, since a drawing can have thousands. */
export function inventoryOf(deck: Deck): Pick<DeckSummary, "layouts" | "contents"> {
  const layouts = layoutsOf(deck);
  return {
    layouts: layouts.map(({ name, slots }) => ({
      name,
      placeholders: slots.filter((slot) => !isMarginal(slot)).map((slot) => slot.name),
    })),
    contents: Array.from(deck.slides(), (slide) => ({
      slide: slide.number,
      layout: layouts.find(({ part }) => part === slide.layout)?.name ?? "",
      shapes: namedShapes(slide)
        .filter((shape) => !/^(shape|number)$/.test(kindName(shape)))
        .map(summaryOf),
    })),
  };
}
