import { gridOf } from "../../report/tables/grid.js";
import type { Frame } from "../read/geometry.js";
import { chartPanel } from "./chart-panel.js";
import { BODY, CONTENT, GAP } from "./design.js";
import type { Panel } from "./fitting.js";
import type { Drawn } from "./markup.js";
import { drawMetrics } from "./metrics.js";
import { cleanText, MAX_CELLS, type SlideSpec } from "./schema.js";
import { tablePanels } from "./table-panel.js";
import type { Layout } from "./template.js";
import { drawItems, itemsOf, setItems, textPanel } from "./text-panel.js";

/** One slide's content, without its title and footer. */
export interface Page {
  layout: Layout;
  shapes: Drawn[];
}

/** The most height that text takes above a figure: two lines, and a few. */
const LEAD = { short: 46, long: 130 };
/** The shares of the width to try for the left one of two panels. */
const SHARES = { text: [0.36, 0.5], figure: [0.5, 0.4], table: [0.5, 0.6] };

function below(frame: Frame, taken: number): Frame {
  return { ...frame, y: frame.y + taken + GAP.down, height: frame.height - taken - GAP.down };
}

/** Frames side by side that hold the whole of both panels, if there are any. */
function columnsFor(left: Panel, right: Panel, frame: Frame): [Frame, Frame] | undefined {
  const pairs = SHARES[left.kind].map((share): [Frame, Frame] => {
    const width = (frame.width - GAP.across) * share;
    return [
      { ...frame, width },
      { ...frame, x: frame.x + width + GAP.across, width: frame.width - width - GAP.across },
    ];
  });
  return pairs.find(([one, other]) => left.fits(one) && right.fits(other));
}

function tablesOf({ table }: SlideSpec, warnings: Set<string>): Panel[] {
  if (!table) return [];
  const given = table.headers ? [table.headers, ...table.rows] : table.rows;
  const cells = given.length * given.reduce((most, row) => Math.max(most, Object.keys(row).length), 0);
  if (cells > MAX_CELLS) {
    throw new RangeError(`its table has ${cells} cells, and the limit is ${MAX_CELLS}. Show totals or the top rows.`);
  }
  const grid = gridOf(table, warnings);
  if (grid.columns.length === 0) throw new RangeError("its table has no cells. Give it rows, or leave it out.");
  return tablePanels({ ...grid, rows: grid.rows.map((row) => ({ ...row, cells: row.cells.map(cleanText) })) });
}

/** Draws the next panel, or the next two if they fit side by side, and takes from the queue what is done with. */
function drawNext(queue: Panel[], frame: Frame): Drawn[] {
  const [first, second] = queue;
  const columns = first && second && columnsFor(first, second, frame);
  const drawn = (columns ?? [frame]).flatMap((each) => queue.shift()?.draw(each) ?? []);
  queue.unshift(...drawn.flatMap(({ rest }) => rest ?? []));
  return drawn.flatMap(({ shapes }) => shapes);
}

/** Lays out one slide of a spec: metrics, then text, chart, table and picture, on as many slides as they need. */
export function* pagesOf(spec: SlideSpec, picture: Panel | undefined, warnings: Set<string>): Generator<Page> {
  const items = itemsOf(spec);
  const metrics = [spec.metric ?? []].flat();
  const queue = [spec.chart ? chartPanel(spec.chart) : [], tablesOf(spec, warnings), picture ?? []].flat();
  const [figure] = queue;
  if (!figure && items.length + metrics.length === 0) return yield { layout: "secHead", shapes: [] };

  const cards = metrics.length > 0 ? drawMetrics(metrics, CONTENT, !figure && items.length === 0) : undefined;
  const shapes = cards?.shapes ?? [];
  let frame = cards ? below(CONTENT, cards.height) : CONTENT;
  if (items.length > 0) {
    const text = textPanel(items);
    const lead = setItems(items, BODY.continued, { ...frame, height: cards ? LEAD.short : LEAD.long });
    // A table wants the width, and a chart or a picture the height.
    const above =
      figure?.kind === "table"
        ? figure.fits(below(frame, lead.height))
        : lead.height <= LEAD.short && !spec.bullets?.length;
    if (figure && lead.whole && (above || !columnsFor(text, figure, frame))) {
      shapes.push(drawItems(items, BODY.continued, { ...frame, height: lead.height + 1 }));
      frame = below(frame, lead.height);
    } else queue.unshift(text);
  }
  yield { layout: items.length > 0 ? "obj" : "titleOnly", shapes: [...shapes, ...drawNext(queue, frame)] };
  while (queue[0]) yield { layout: queue[0].kind === "text" ? "obj" : "titleOnly", shapes: drawNext(queue, CONTENT) };
}
