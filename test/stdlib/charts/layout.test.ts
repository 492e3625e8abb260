import fc from "fast-check";
import { expect, test } from "vitest";
import { drawChart } from "../../../stdlib/formats/charts/draw.js";
import { scaleFor } from "../../../stdlib/formats/charts/numbers.js";
import { chartSchema } from "../../../stdlib/formats/charts/spec.js";
import { labelWidth, wrapped } from "../../../stdlib/formats/charts/text.js";

const draw = (spec, size = {}) => drawChart(chartSchema.parse(spec), size);
const one = (type, labels, values, more = {}) => ({ type, labels, series: [{ name: "", values }], ...more });
const texts = ({ shapes }) => shapes.filter(({ kind }) => kind === "text");
const words = (drawing) => texts(drawing).map(({ text }) => text);
const firstSeries = ({ shapes }) => shapes.filter(({ fill, stroke }) => (fill ?? stroke) === "#2b6cb0");

/** The box of a text that is upright or on end. */
function boxOf({ text, x, y, size, anchor, rotate }) {
  const width = labelWidth(text, size);
  const before = { start: 0, middle: width / 2, end: width }[anchor];
  return rotate
    ? { left: x - 0.72 * size, right: x, top: y + before - width, bottom: y + before }
    : { left: x - before, right: x - before + width, top: y - 0.72 * size, bottom: y };
}

test("bars are in proportion, and a negative one hangs from the same line", () => {
  const [{ d }] = firstSeries(draw(one("bar", ["a", "b", "c", "d"], [10, 30, null, -20])));
  const bars = Array.from(d.matchAll(/M\S+ ([\d.]+)H[\d.]+V([\d.]+)/g), ([, base, end]) => [+base, base - end]);
  expect(new Set(bars.map(([base]) => base)).size).toBe(1);
  expect(bars.map(([, height]) => Math.round((10 * height) / bars[0][1]))).toEqual([10, 30, -20]);
});

test("series get a legend only if there are several", () => {
  const series = ["Plan", "Actual"].map((name) => ({ name, values: [1] }));
  expect(words(draw({ type: "bar", labels: ["a"], series }))).toEqual(expect.arrayContaining(["Plan", "Actual"]));
  expect(words(draw({ type: "bar", labels: ["a"], series: series.slice(1) }))).not.toContain("Actual");
});

test("a gap breaks a line, and a point between gaps still shows", () => {
  const values = Array.from({ length: 100 }, (_, at) => (at === 40 || at === 42 ? null : at));
  const [line, dots] = firstSeries(draw(one("line", values.map(String), values)));
  expect([line.d.match(/M/g).length, dots.d.match(/M/g).length]).toEqual([2, 1]);
});

test("a line of very many points is thinned, and keeps its spike", () => {
  const values = Array.from({ length: 20_000 }, (_, at) => (at === 777 ? 100 : at % 7));
  const [{ d }] = firstSeries(draw(one("line", values.map(String), values)));
  const heights = Array.from(d.matchAll(/ ([\d.]+)/g), ([, y]) => Number(y));
  expect([heights.length < 4 * 720, heights.filter((y) => y < 100).length]).toEqual([true, 1]);
});

test("a stack's axis covers its totals on both sides", () => {
  const series = [60, 40, -30, -30].map((value) => ({ name: "s", values: [value] }));
  expect(words(draw({ type: "bar", stacked: true, labels: ["a"], series }))).toEqual(
    expect.arrayContaining(["100", "-100"]),
  );
});

test.each([
  [[0, 2.4e9], "0 0.5B 1.0B 1.5B 2.0B 2.5B"],
  [[0.1, 0.3], "0.10 0.15 0.20 0.25 0.30"],
  [[0, 4e-7], "0 1e-7 2e-7 3e-7 4e-7"],
  [[1e9, 1e9 + 2], "1,000,000,000 1,000,000,001 1,000,000,002"],
  [[0, 0], "0 1"],
  [[-5, -5], "-5 -4 -3 -2 -1 0"],
])("the ticks for %j are round and distinct", (values, expected) => {
  expect(
    scaleFor(values, 5, {})
      .ticks.map(({ text }) => text)
      .join(" "),
  ).toBe(expected);
});

test("long labels turn bars sideways and stay whole", () => {
  const labels = Array.from({ length: 25 }, (_, at) => `Department of something ${at}`);
  const drawing = draw(
    one(
      "bar",
      labels,
      labels.map((_, at) => at),
    ),
  );
  expect(words(drawing)).toEqual(expect.arrayContaining(labels));
  expect(drawing.notes).toEqual([]);
});

test("a pie merges its smallest slices and keeps their sum", () => {
  const values = [...Array(11).fill(100), 3, 2, 1];
  const drawing = draw(
    one(
      "pie",
      values.map((_, at) => `s${at}`),
      values,
    ),
  );
  expect(words(drawing).slice(-2)).toEqual(["Other (3)", "6"]);
  expect(drawing.notes).toEqual(['the smallest slices were merged into "Other (3)"']);
});

test("wrapping loses no character", () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab -/1東京、é😀"), maxLength: 60 });
  const keeps = (given) => wrapped(given, 2000, 100).lines.join("") === given.trimEnd();
  fc.assert(fc.property(text, keeps), { seed: 1 });
});

test("any chart's text stays inside it and off other text", () => {
  const name = fc.oneof(
    fc.lorem({ maxCount: 12 }),
    fc.lorem({ maxCount: 1 }),
    fc.constantFrom("東京都の売上高", "Ω", ""),
  );
  const charts = fc
    .record({
      count: fc.oneof(fc.integer({ min: 1, max: 14 }), fc.integer({ min: 1, max: 120 })),
      power: fc.integer({ min: -12, max: 20 }),
    })
    .chain(({ count, power }) => {
      const list = (item) => fc.array(item, { minLength: count, maxLength: count });
      const value = fc.option(fc.integer({ min: -300, max: 1000 }).map((digits) => digits * 10 ** power));
      return fc.record({
        type: fc.constantFrom("bar", "line", "area", "pie", "scatter"),
        title: name,
        valueTitle: name,
        labels: list(name),
        series: fc.array(fc.record({ name, values: list(value) }), { minLength: 1, maxLength: 8 }),
        stacked: fc.boolean(),
        horizontal: fc.constantFrom(undefined, true, false),
      });
    })
    .map(({ type, labels, series, stacked, horizontal, ...titles }) => ({
      type,
      labels: type === "scatter" ? labels.map((label, at) => at * label.length) : labels,
      series: type === "pie" ? [{ values: series[0].values.map((value) => Math.abs(value)) }] : series,
      ...(type === "bar" && { stacked, horizontal }),
      ...titles,
    }))
    .filter((spec) => chartSchema.safeParse(spec).success);
  const fits = (spec, width) => {
    const drawing = draw(spec, { width });
    expect(JSON.stringify(drawing.shapes)).not.toMatch(/NaN|Infinity|:null/);
    const boxes = texts(drawing)
      .filter(({ rotate }) => rotate !== -45)
      .map((shape) => ({ ...boxOf(shape), text: shape.text }));
    expect(
      boxes.filter((box) => box.left < 0 || box.top < 0 || box.right > width || box.bottom > drawing.height),
    ).toEqual([]);
    const overlap = (a, b) =>
      a.left + 1 < b.right && b.left + 1 < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
    expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
  };
  fc.assert(fc.property(charts, fc.integer({ min: 480, max: 1200 }), fits), {
    seed: 1,
    numRuns: 100,
    endOnFailure: true,
  });
});
