// A typed figure passes if it is what its sentence says of an input, and one that is somewhat out does not.
import { spreadsheets } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { open } from "../support/workbench.js";

const SALES = `Date,Region,Units,Amount
2024-01-09,North,3,4120.50
2024-01-22,South,5,2210.25
2024-02-06,North,2,3805.00
2024-02-19,South,7,2733.75
2024-03-04,North,4,5120.10
2024-03-18,South,6,1875.40
2024-04-08,North,1,6034.20
2024-04-23,South,9,2467.80`;
const FUNDS = "Country,Roads (EUR bn),Rail (EUR bn)\nAlba,22.2,3.1\nBrava,19.8,7.4\nCorin,55,9.9";
const YEARS = "Year,Q1,Q2,Total\n2021,104.7,136.2,240.9\n2022,158.1,163.4,321.5\n2023,174.7,284.1,458.8";
const SHARES = "Country,2023,2020\nAlba,59,54\nBrava,28,11\nCorin,89,94";

test.each([
  [SALES, "Sales rose #% in February.", "3", "5"],
  [SALES, "Sales rose #% on the month before.", "21.5", "19.5"],
  [SALES, "South fell #% in March.", "31", "36"],
  [SALES, "Sales rose 3% in February, and grew #% in March.", "7", "16"],
  [SALES, "Sales from January to March were $#.", "19,865", "19,685"],
  [SALES, "The median amount was $#.", "3,269", "3,629"],
  [SALES, "The three largest orders came to $#.", "15,275", "15,725"],
  [SALES, "Daily sales in April were $#.", "283.40", "238.40"],
  [FUNDS, "Roads in Alba and Brava came to €# billion.", "42.0", "43.0"],
  [FUNDS, "Corin: €# billion", "55", "57"],
  [YEARS, "Orders grew #% a year from 2021 to 2023.", "38", "34"],
  [YEARS, "Q2 accounted for #% of 2023.", "61.9", "69.1"],
  [SHARES, "Brava rose #%.", "155", "145"],
  [SHARES, "The average share in 2023 was #%.", "58.7", "57.8"],
])("%#: a right figure passes, and a wrong one doesn't", async (table, sentence, right, wrong) => {
  const { fs, ok, refused } = await open({ stdlib: [spreadsheets()], onPresent: () => {} });
  const file = { path: "/out/a.md", caption: "The note" };
  await fs.writeFile("/inbox/table.csv", table);
  await fs.writeFile(file.path, sentence.replace("#", right));
  await ok("present", file);
  await fs.writeFile(file.path, sentence.replace("#", wrong));
  expect(await refused("present", file)).toContain(wrong);
});

test("a calculated cell is not taken for typed because a sentence has its number", async () => {
  const { fs, ok, save } = await open({ stdlib: [spreadsheets()] });
  await fs.writeFile("/inbox/table.csv", "Drug,Never\nAsh,0.801\nElm,0.99\nOak,0.916");
  const path =
    await save(`const rows = (await fs.readFile("/inbox/table.csv")).split("\\n").slice(1).map((line) => line.split(","));
    const lines = rows.map(([name, never]) => "| " + name + " | " + (100 - 100 * never).toFixed(1) + "% |\\n");
    await fs.writeFile("/out/a.md", "About 1 in 5 tried Ash.\\n\\n| Drug | Share |\\n|---|---|\\n" + lines.join(""));`);
  expect(await ok("run_script", { path })).not.toContain("finding");
});
