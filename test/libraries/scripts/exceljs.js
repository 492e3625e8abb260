import fs from "node:fs";
import ExcelJS from "exceljs";

function sales() {
  const workbook = new ExcelJS.Workbook();
  const sheet = workbook.addWorksheet("Sales", { views: [{ state: "frozen", ySplit: 1 }] });
  sheet.columns = [
    { header: "Region", key: "region", width: 18 },
    { header: "Day", key: "day", style: { numFmt: "yyyy-mm-dd" } },
    { header: "Amount", key: "amount", style: { numFmt: "#,##0.00" } },
  ];
  sheet.addRow({ region: "Zürich", day: new Date("2026-03-01"), amount: 1200.5 });
  sheet.addRows([["東京 & <Osaka> 🙂", new Date("2026-03-02"), 80]]);
  return { workbook, sheet };
}

export async function styles(dir) {
  const { workbook, sheet } = sales();
  sheet.getRow(1).font = { bold: true, color: { argb: "FFFFFFFF" } };
  sheet.getRow(1).fill = { type: "pattern", pattern: "solid", fgColor: { argb: "FF1F3864" } };
  sheet.getCell("A2").border = { bottom: { style: "double" } };
  sheet.getCell("C4").value = { formula: "SUM(C2:C3)", result: 1280.5 };
  sheet.mergeCells("A4:B4");
  sheet.autoFilter = "A1:C1";
  await workbook.xlsx.writeFile(`${dir}/out.xlsx`);
}

export async function openAndEdit(dir) {
  await sales().workbook.xlsx.writeFile(`${dir}/in.xlsx`);
  const workbook = await new ExcelJS.Workbook().xlsx.readFile(`${dir}/in.xlsx`);
  const sheet = workbook.getWorksheet("Sales");
  sheet.insertRow(2, ["Oslo", new Date("2026-02-28"), 7]);
  await workbook.xlsx.writeFile(`${dir}/out.xlsx`);
  return [sheet.getSheetValues(), sheet.getCell("B3").type === ExcelJS.ValueType.Date];
}

export async function buffers(dir) {
  const buffer = await sales().workbook.xlsx.writeBuffer();
  fs.writeFileSync(`${dir}/out.xlsx`, buffer);
  const loaded = await new ExcelJS.Workbook().xlsx.load(buffer);
  return [Buffer.isBuffer(buffer), loaded.worksheets[0].getColumn(1).values];
}

export async function streams(dir) {
  const file = fs.createWriteStream(`${dir}/out.xlsx`);
  const finished = new Promise((resolve) => file.on("finish", resolve));
  await sales().workbook.xlsx.write(file);
  file.end();
  await finished;
  return (await new ExcelJS.Workbook().xlsx.read(fs.createReadStream(`${dir}/out.xlsx`))).worksheets[0].rowCount;
}

export async function picturesNotesAndLinks(dir) {
  const { workbook, sheet } = sales();
  const base64 = `data:image/png;base64,${fs.readFileSync(`${dir}/logo.png`, "base64")}`;
  sheet.addImage(workbook.addImage({ base64, extension: "png" }), "E8:F9");
  sheet.addImage(workbook.addImage({ filename: `${dir}/logo.png`, extension: "png" }), "E2:G6");
  sheet.getCell("A2").note = "Head office";
  sheet.getCell("A5").value = { text: "Source", hyperlink: "https://example.com/?a=1&b=2" };
  sheet.getCell("A6").value = { richText: [{ text: "Net ", font: { italic: true } }, { text: "of tax" }] };
  const again = await new ExcelJS.Workbook().xlsx.load(await workbook.xlsx.writeBuffer());
  await again.xlsx.writeFile(`${dir}/out.xlsx`);
  const read = again.worksheets[0];
  return [read.getImages().length, read.getCell("A2").note, read.getCell("A5").value, read.getCell("A6").text];
}

export async function tablesAndRules(dir) {
  const workbook = new ExcelJS.Workbook();
  const sheet = workbook.addWorksheet("Stock");
  const columns = [{ name: "Item" }, { name: "Count", totalsRowFunction: "sum" }];
  sheet.addTable({ name: "Stock", ref: "A1", totalsRow: true, columns, rows: [["Tea", 4]] });
  sheet.getCell("D1").dataValidation = { type: "list", formulae: ['"Yes,No"'] };
  const style = { font: { bold: true } };
  sheet.addConditionalFormatting({
    ref: "B2",
    rules: [{ type: "cellIs", operator: "lessThan", formulae: [5], style }],
  });
  sheet.getCell("B2").name = "Teas";
  await workbook.xlsx.writeFile(`${dir}/out.xlsx`);
  return (await new ExcelJS.Workbook().xlsx.readFile(`${dir}/out.xlsx`)).worksheets[0].getTable("Stock").name;
}

export async function protection() {
  const { sheet } = sales();
  await sheet.protect("secret", { spinCount: 50 });
  return [sheet.sheetProtection.algorithmName, sheet.sheetProtection.hashValue.length];
}

export async function csv(dir) {
  await sales().workbook.csv.writeFile(`${dir}/out.csv`, { dateFormat: "YYYY-MM-DD", dateUTC: true });
  return (await new ExcelJS.Workbook().csv.readFile(`${dir}/out.csv`)).getSheetValues();
}

export async function streamingWriter(dir) {
  const options = { filename: `${dir}/out.xlsx`, useStyles: true, useSharedStrings: true };
  const workbook = new ExcelJS.stream.xlsx.WorkbookWriter(options);
  for (const name of ["One", "Two"]) {
    const sheet = workbook.addWorksheet(name);
    for (let row = 0; row < 1500; row++) sheet.addRow([row, `Größe ${row % 7}`]).commit();
    sheet.commit();
  }
  await workbook.commit();
}

export async function streamingReader(dir) {
  await sales().workbook.xlsx.writeFile(`${dir}/in.xlsx`);
  const rows = [];
  for await (const sheet of new ExcelJS.stream.xlsx.WorkbookReader(`${dir}/in.xlsx`, { sharedStrings: "ignore" })) {
    for await (const row of sheet) rows.push(row.values);
  }
  return rows;
}
