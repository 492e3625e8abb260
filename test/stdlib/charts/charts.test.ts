import { charts } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { runExamples } from "../../support/examples.js";
import { withModule } from "../../support/module-calls.js";
import { pixels, RED } from "../../support/pictures.js";

const sales = { type: "bar", labels: ["1", "2"], series: [{ name: "Sales", values: [4, 7], color: "#ff0000" }] };
const withValues = (...values) => ({ ...sales, series: [{ name: "Sales", values }] });

test("its types match, and its example runs", async () => {
  const { env, audit } = await withModule(charts());
  expect((await audit()).problems).toEqual([]);
  await runExamples(env, charts());
});

test.each(["bar", "line", "area", "pie", "scatter"])("a %s chart is drawn as a PNG of twice its size", async (type) => {
  const { call, fs } = await withModule(charts());
  expect(await call("chart", "/out/c.png", { ...sales, type, width: 400, height: 300 })).toBe("/out/c.png");
  const picture = await pixels(await fs.readBytes("/out/c.png"));
  expect(picture.size).toEqual([800, 600]);
  expect(picture.count(type === "pie" ? [0x2b, 0x6c, 0xb0] : type === "scatter" ? [255, 64, 64] : RED)).toBeGreaterThan(
    100,
  );
});

test("markup in a label stays text, in an SVG that another reader opens", async () => {
  const { call, fs } = await withModule(charts());
  await call("chart", "/out/c.svg", { ...sales, title: '</text><script>"&\u0000\ud800', labels: ["Привет", "東京"] });
  const svg = await fs.readFile("/out/c.svg");
  expect(svg).toContain(">&lt;/text&gt;&lt;script&gt;&quot;&amp;<");
  expect(svg).toContain(">東京<");
  expect((await pixels(Buffer.from(svg))).size).toEqual([720, 432]);
});

test("a CSV's plain numbers and empty cells draw the same chart", async () => {
  const { call, fs } = await withModule(charts());
  await call("chart", "/tmp/a.svg", withValues(-4.5, null));
  await call("chart", "/tmp/b.svg", withValues(" -4.50", ""));
  expect(await fs.readFile("/tmp/b.svg")).toBe(await fs.readFile("/tmp/a.svg"));
});

test("the model hears of labels that were left out", async () => {
  const { run } = await withModule(charts());
  const values = Array.from({ length: 300 }, (_, at) => at);
  const { stderr } = await run("chart", "/out/c.svg", {
    ...withValues(...values),
    labels: values.map((at) => `Shop ${at}`),
  });
  expect(stderr).toContain("/out/c.svg: only some bars are labelled");
});

test("a wrong spec is refused by its place, and nothing is written", async () => {
  const { call, fs } = await withModule(charts());
  const refusals = [
    [withValues(1), "spec.series[0].values.length must be 2"],
    [
      withValues(1, "1,200"),
      'spec.series[0].values[1] must be a number within ±1e+100, or null for a gap, got "1,200"',
    ],
    [withValues(null, null), "not gaps only"],
    [{ ...withValues(1, -2), type: "pie" }, "values[1] must be 0 or more for a pie"],
    [{ ...sales, type: "scatter", labels: ["1", "May"] }, "spec.labels[1] must be a number"],
    [{ ...sales, type: "line", stacked: true }, "to be stacked"],
    [{ ...sales, titles: "x" }, 'Did you mean "title"?'],
    [{ ...sales, title: "\u{10d4a}\u{11f04}" }, "no font has the character"],
  ];
  for (const [spec, message] of refusals) await expect(call("chart", "/out/c.png", spec)).rejects.toThrow(message);
  await expect(call("chart", "/out/c.pdf", sales)).rejects.toThrow("ends in .png or .svg");
  expect(await fs.readdir("/out")).toEqual([]);
});
