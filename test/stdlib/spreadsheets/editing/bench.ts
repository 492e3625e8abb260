import ExcelJS from "exceljs";
import { run } from "../../../../stdlib/spreadsheets/spreadsheets.offload.js";
import { unzipped } from "../../../support/zipped.js";

const PATH = "/book.xlsx";

/** One workbook and the module's calls on it, made in this process. What they write is read back by exceljs. */
export class Bench {
  readonly files = new Map<string, Uint8Array>();
  warnings = "";

  static async of(build: (book: ExcelJS.Workbook) => unknown) {
    const book = new ExcelJS.Workbook();
    build(book);
    return Bench.from(new Uint8Array(await book.xlsx.writeBuffer()));
  }

  /** Its formulas are given their values first, as a saved file has them. */
  static async from(bytes: Uint8Array) {
    const bench = new Bench();
    bench.files.set(PATH, bytes);
    await bench.call("recalculate");
    bench.files.set("/first.xlsx", bench.bytes);
    return bench;
  }

  get bytes() {
    return this.files.get(PATH);
  }

  get parts() {
    return unzipped(this.bytes);
  }

  async run(name, args): Promise<any> {
    const settings = { cacheCells: 0, maxFileBytes: 2 ** 25 };
    const {
      result,
      writes = [],
      warnings = [],
    } = await run([name, args, settings], { files: this.files, hasOcr: false });
    for (const [path, bytes] of writes) this.files.set(path, bytes);
    this.warnings = warnings.join("\n");
    if (!result.$json) return result;
    // As the script's side puts a large result together.
    const parsed = JSON.parse(result.$json.toString());
    const columns = result.$columns?.rows.map(([name, cells, picks]) => {
      const values = cells instanceof Float64Array ? [...cells] : JSON.parse(cells.toString());
      return [name, picks ? Array.from(picks, (at: number) => values[at]) : values];
    });
    return columns
      ? {
          ...parsed,
          rows: columns[0][1].map((_, at) => Object.fromEntries(columns.map(([name, cells]) => [name, cells[at]]))),
        }
      : parsed;
  }

  call(name, ...args) {
    return this.run(name, [PATH, ...args]);
  }

  edit(...operations) {
    return this.call("edit", operations);
  }

  async sheet(name: string) {
    // exceljs reads only its own spelling of notes and drawings.
    const ignoreNodes = ["drawing", "legacyDrawing"];
    return (await new ExcelJS.Workbook().xlsx.load(this.bytes as any, { ignoreNodes })).getWorksheet(name);
  }

  /** A sheet's cells by address. A formula is `=text → value`. */
  async cells(name: string) {
    return cellsOf(await this.sheet(name));
  }
}

export function cellsOf(sheet: ExcelJS.Worksheet) {
  const found: Record<string, unknown> = {};
  sheet.eachRow((row) =>
    row.eachCell((cell) => {
      if (cell.master !== cell) return;
      const result = (cell.result as any)?.error ?? cell.result ?? "";
      found[cell.address] = cell.formula ? `=${cell.formula} → ${result}` : cell.value;
    }),
  );
  return found;
}

/** A header, three costs whose total is a shared formula, and a sum under them. */
export function costs(book: ExcelJS.Workbook) {
  const sheet = book.addWorksheet("Costs");
  sheet.addRows([
    ["Item", "Qty", "Price", "Cost"],
    ["Desk", 2, 100],
    ["Lamp", 5, 10],
    ["Chair", 1, 70],
    ["Total", null, null, { formula: "SUM(D2:D4)" }],
  ]);
  sheet.fillFormula("D2:D4", "B2*C2", [200, 50, 70]);
  sheet.getRow(1).eachCell((cell) => (cell.font = { bold: true }));
  for (const row of [2, 3, 4]) sheet.getCell(row, 3).numFmt = "$0.00";
  return sheet;
}

/** The same records as an Excel table, `Sales`, with a calculated column. */
export async function salesTable(totals: boolean) {
  const bench = new Bench();
  const formula = "Sales[[#This Row],[Qty]]*Sales[[#This Row],[Price]]";
  await bench.call(
    "writeSheets",
    {
      Data: [
        { Item: "Desk", Qty: 2, Price: 100, Cost: 0 },
        { Item: "Lamp", Qty: 5, Price: 10, Cost: 0 },
      ],
      Sum: [],
    },
    {
      operations: [
        { op: "fill", at: "Data!D2:D3", formula },
        { op: "table", at: "Data!A1:D3", name: "Sales", ...(totals && { totals: { Cost: "sum" } }) },
        { op: "set", at: "Sum!A1", rows: [[{ formula: "SUM(Sales[Cost])" }, { formula: "SUM(Data!B2:B3)" }]] },
      ],
    },
  );
  return bench;
}
