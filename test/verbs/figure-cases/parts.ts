// What the cases share. Each is a trial of the analyst desk's kind, whose scripts also have `WRITING`.
import * as inputs from "../../../templates/analyst-desk/slips/second/inputs.js";

export { inputs };
export const WRITING = `const table = (head, ...body) => "\\n" + [head, head.map(() => "---"), ...body].map((cells) => "| " + cells.join(" | ") + " |\\n").join("") + "\\n"; const pc = (n, d = 1) => (100 * n).toFixed(d) + "%"; const md = (...p) => writeFile("/out/a.md", p.join("\\n"));`;
export const FREIGHT = `const { rows } = await read("/inbox/freight.csv"), total = sum(rows, (row) => row.Charge), by = sumBy(rows, r => r.Carrier, r => r.Charge);`;
export const PRODUCTS = `const { rows } = await read("/inbox/products.csv"), total = sum(rows, (row) => row.Revenue), cost = sum(rows, r => r.Cost), last = sum(rows, r => r["Revenue last year"]);`;
export const PRODUCT_FILES = {
  "/inbox/products.csv":
    "Product,Units,Revenue,Cost,Revenue last year\nKettle,1840,55181.6,33902.15,49210.3\nToaster,1322,46256.78,30117.4,47980.12\nBlender,610,42693.9,24480.66,35115.45\nScales,2205,28642.95,13311.08,26002.7\nGrinder,480,19195.2,12874.31,12440.9\nWhisk,3011,15024.89,6120.75,15530.05\nTimer,940,7510.6,3388.2,6912.35\n",
};
export const CONTRACT = `await docx.create("/inbox/contract.docx", { title: "Services agreement", content: [{ bullets: ["The annual fee is £84,000, paid in monthly instalments of £7,000.", "Liability is capped at £250,000.", "Late payments bear interest at 4% above base.", "Extra days are charged at £650."], numbered: true }, { table: { headers: ["Service", "Fee"], rows: [["Support", "£48,000"], ["Hosting", "£24,500"], ["Training", "£11,500"]], total: ["Total", "£84,000"] } }] });`;
export const DECK = `await slides.create({ title: "Q2", slides: [{ title: "Revenue", metric: { value: "$193,192", caption: "Revenue" }, bullets: ["Pipeline is $1.2M"] }, { title: "By product", chart: { type: "bar", labels: ["Kettle", "Toaster", "Blender"], series: [{ name: "Revenue", values: [49210, 47980, 35115] }] }, table: [["Product", "Revenue"], ["Kettle", "$49,210"], ["Toaster", "$47,980"], ["Blender", "$35,115"], ["Total", "$132,305"]] }] }, "/inbox/q2.pptx");`;
export const [TO_DECK, TO_WORKBOOK] = [{ output: "/out/a.pptx" }, { output: "/out/a.xlsx" }];

export const deck = (slides) => `await slides.create({ title: "Review", slides: ${slides} }, "/out/a.pptx");`;
export const onFiles = (name, files, code, more = {}) => ({
  name,
  files,
  scripts: [code],
  output: "/out/a.md",
  ...more,
});
export const onFreight = (name, code, more = {}) => onFiles(name, inputs.FREIGHT, FREIGHT + code, more);
export const onProducts = (name, code, more = {}) => onFiles(name, PRODUCT_FILES, PRODUCTS + code, more);
