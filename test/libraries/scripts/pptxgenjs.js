import fs from "node:fs";
import pptxgen from "pptxgenjs";

async function save(dir, build, options) {
  const pptx = new pptxgen();
  build(pptx);
  await pptx.writeFile({ fileName: `${dir}/out.pptx`, ...options });
}

const BOX = { x: 0.5, y: 0.5, w: 8, h: 4 };
const SERIES = [{ name: "Sales", labels: ["Q1", "Q2", "Q3"], values: [12, 19, 7] }];

export const text = (dir) =>
  save(dir, (pptx) => {
    pptx.layout = "LAYOUT_WIDE";
    const runs = [{ text: "Größe & <東京> 🙂", options: { bullet: true, breakLine: true } }, { text: "Next" }];
    pptx.addSlide().addText(runs, { ...BOX, fontSize: 24, color: "363636", align: pptx.AlignH.center });
  });

export const shapes = (dir) =>
  save(dir, (pptx) => {
    const slide = pptx.addSlide();
    slide.background = { color: "F1F1F1" };
    slide.addShape(pptx.ShapeType.roundRect, { ...BOX, fill: { color: pptx.SchemeColor.accent1 } });
    slide.addNotes("Pause here");
  });

export const pagedTable = (dir) =>
  save(dir, (pptx) => {
    const rows = Array.from({ length: 40 }, (_, row) => [`Item ${row}`, { text: `${row}`, options: { bold: true } }]);
    pptx.addSlide().addTable(rows, { x: 0.5, y: 0.5, w: 8, autoPage: true });
  });

export const charts = (dir) =>
  save(dir, (pptx) => {
    pptx.addSlide().addChart(pptx.ChartType.bar, SERIES, { ...BOX, showValue: true });
    pptx.addSlide().addChart(pptx.charts.PIE, SERIES, { ...BOX, showLegend: true });
  });

export const images = (dir) =>
  save(dir, (pptx) => {
    const slide = pptx.addSlide();
    slide.addImage({ path: `${dir}/logo.png`, x: 1, y: 1, w: 2, h: 1.5 });
    slide.addImage({ data: `image/jpeg;base64,${fs.readFileSync(`${dir}/photo.jpg`, "base64")}`, x: 4, y: 1 });
  });

export const masters = (dir) =>
  save(dir, (pptx) => {
    const objects = [{ placeholder: { options: { name: "title", type: "title", ...BOX }, text: "" } }];
    pptx.defineSlideMaster({ title: "MAIN", background: { path: `${dir}/logo.png` }, objects, slideNumber: { x: 9 } });
    pptx.addSlide({ masterName: "MAIN" }).addText("Results", { placeholder: "title" });
  });

export const compressed = (dir) =>
  save(dir, (pptx) => pptx.addSlide().addText("Link", { ...BOX, hyperlink: { url: "https://example.com" } }), {
    compression: true,
  });

export async function inMemory(dir) {
  const pptx = new pptxgen();
  pptx.addSlide().addText("Held", BOX);
  fs.writeFileSync(`${dir}/out.pptx`, await pptx.write({ outputType: "nodebuffer" }));
  return [(await pptx.write({ outputType: "base64" })).slice(0, 4), Buffer.isBuffer(await pptx.stream())];
}
