import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter } from "../../src/modules/types.js";
import types from "./api.d.ts?raw";
import type { ChartFile } from "./charts.offload.js";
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
    types,
    docs,
    repeatable: true,
    create: (fs, ctx) =>
      ({
        async chart(...args): Promise<string> {
          const { output, bytes, notes } = await ctx.offload<ChartFile>(ENGINE, "chart", args);
          await fs.writeFile(output, bytes);
          if (notes.length > 0) ctx.warn(`${output}: ${notes.join("; ")}. A larger width or height gives more room.`);
          return output;
        },
      }) satisfies typeof import("./api.js"),
  });
}
