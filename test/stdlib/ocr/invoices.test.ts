import ExcelJS from "exceljs";
import { archives, email, ocr, spreadsheets } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { writePackage } from "../../../stdlib/shared/ooxml/package.js";
import { codeBlocks, runExample } from "../../support/examples.js";
import { withModule } from "../../support/module-calls.js";
import { attached, multipart, part } from "../email/messages.js";
import { invoice, pdfOf, roughlyScanned } from "./scans.js";

test("an email with a zip of scanned invoices becomes a workbook with the right total", async () => {
  const scan = (number, items, degrees) => roughlyScanned(invoice(number, items).draw, degrees);
  const zip = writePackage({
    "März/a.pdf": await pdfOf(
      await scan(
        "2041",
        [
          ["Copper pipe", 4, 50],
          ["Brass valve", 2, 1118.2],
        ],
        1.5,
      ),
    ),
    "März/B.PDF": await pdfOf(await scan("2042", [["Labour", 7, 315.75]], -2)),
    "photo.jpg": await scan(
      "2057",
      [
        ["Delivery", 3, 29.97],
        ["Solder", 12, 86.4],
      ],
      0.7,
    ),
    "__MACOSX/März/._a.pdf": "Finder's own",
    "terms.txt": "Thirty days",
  });
  const message = multipart([part(["Content-Type: text/plain"], "March invoices."), attached("scans.zip", zip)]);
  const { env, fs } = await withModule([email(), archives(), ocr(), spreadsheets()], {
    "/inbox/invoices.eml": message,
  });

  const [recipe] = codeBlocks(await fs.readFile("/skills/mailed-invoices.md"), "js");
  expect(await runExample(env, "invoices", recipe)).toContain("terms.txt");

  const workbook = await new ExcelJS.Workbook().xlsx.load(await fs.readBytes("/out/invoices.xlsx"));
  const column = (letter) => workbook.worksheets[0].getColumn(letter).values.slice(2);
  expect(column("A")).toEqual(["2041", "2042", "2057", "Total"]);
  expect(column("D")).toEqual([1168.2, 315.75, 116.37, { formula: "SUM(D2:D4)", result: expect.closeTo(1600.32) }]);
});
