import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter } from "../../src/modules/types.js";
import { callEngine } from "../calls/engine-call.js";
import { withChartType } from "../formats/charts/types.js";
import types from "./api.d.ts?raw";
import docs from "./README.md?raw";

const ENGINE = new URL("./charts.offload.js", import.meta.url);

/**
 * `env:charts`: bar, line, area, pie and scatter charts as PNG or SVG files, with no browser.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [charts()] });
 */
export function charts(): Adapter {
  return defineAdapter({
    name: "charts",
    description: "Draws bar, line, area, pie and scatter charts to PNG or SVG",
    types: withChartType(types),
    docs,
    repeatable: true,
    create: (fs, ctx): typeof import("./api.js") => ({
      chart: (...args) => callEngine(fs, ctx, ENGINE, "chart", args, []),
    }),
  });
}
