import * as z from "zod/mini";
import { checkArguments } from "../shared/arguments.js";
import { drawChart } from "../shared/charts/draw.js";
import { chartPng } from "../shared/charts/png.js";
import { sizedChartSchema } from "../shared/charts/spec.js";
import { chartSvg } from "../shared/charts/svg.js";
import { type Outcome, written } from "../shared/engine-call.js";

const EXAMPLE =
  'chart("/out/sales.png", { type: "bar", labels: ["Q1", "Q2"], series: [{ name: "Sales", values: [4, 7] }] })';
const imagePath = z.string().check(z.regex(/\.(png|svg)$/i, "a path that ends in .png or .svg"));

export async function chart(args: unknown[]): Promise<Outcome<string>> {
  const { output, spec } = checkArguments(EXAMPLE, args, { output: imagePath, spec: sizedChartSchema });
  const drawing = drawChart(spec, spec);
  const bytes = /svg$/i.test(output) ? Buffer.from(chartSvg(drawing)) : await chartPng(drawing);
  return written(
    output,
    bytes,
    drawing.notes.map((note) => `${output}: ${note}. A larger width or height gives more room.`),
  );
}
