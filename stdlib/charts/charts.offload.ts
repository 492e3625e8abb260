import * as z from "zod/mini";
import { checkArguments } from "../../src/support/arguments.js";
import { type Outcome, written } from "../calls/engine-call.js";
import { drawChart } from "../formats/charts/draw.js";
import { chartPng } from "../formats/charts/png.js";
import { sizedChartSchema } from "../formats/charts/spec.js";
import { chartSvg } from "../formats/charts/svg.js";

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
