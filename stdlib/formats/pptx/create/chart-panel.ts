import { chartDescription } from "../../charts/description.js";
import type { ChartSpec } from "../../charts/spec.js";
import { addChart } from "../../drawing/chart/write.js";
import type { Panel } from "./fitting.js";
import { graphicFrame, label } from "./markup.js";

/** A native chart, whose data can be edited in PowerPoint. */
export function chartPanel(spec: ChartSpec): Panel {
  return {
    kind: "chart",
    fits: () => true,
    draw: (frame) => ({
      shapes: [(slide) => graphicFrame(label("chart", chartDescription(spec)), frame, addChart(slide, spec, frame))],
    }),
  };
}
