import { createWorkingEnvironment } from "foundry-workbench";
import { documents, spreadsheets } from "foundry-workbench/stdlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { briefScripts, SCRIPT } from "../../../templates/document-desk/scripted/brief.js";
import { requestIn } from "../../../templates/document-desk/scripted/request.js";

let env;
beforeAll(async () => {
  env = await createWorkingEnvironment({ stdlib: [documents(), spreadsheets()] });
  for (const { path, content } of briefScripts()) await env.fs.writeFile(path, content);
});
afterAll(() => env.close());

/** " / " separates the lines. Gives the caption without its file, or the question and its answers. */
async function outcome(lines: string, args = {}, encoding: BufferEncoding = "utf8") {
  await env.mount(Buffer.from(lines.replaceAll(" / ", "\n"), encoding), "/inbox/t.csv");
  const run = await env.runScript(SCRIPT, { input: "/inbox/t.csv", output: "/out/t.pdf", ...args });
  expect(run.error).toBeUndefined();
  const { brief, text, choices } = run.result;
  return brief?.caption.replace(", from t.csv.", ":") ?? [text, ...choices.map(({ label }) => label)].join(" | ");
}

describe("the amount is chosen by what the columns hold", () => {
  test.each([
    ["Region;Umsatz / Nord;100,50 / Süd;200,25 / West;50,00 / Gesamtergebnis;350,75", /^Umsatz by Region.* 350.75,/],
    ["Team,Spend / Red,10.5 / Blue,20.25 / Green,32.25 / Average,21", /^Spend by Team.* 63.00, over 3/],
    ["Cost center;Department;Amount / 4100;IT;100,50 / 4200;HR;200,25", /^Amount by Department.* 300.75,/],
    ["Kustannuspaikka;Osasto;Määrä / 4100;IT;100 / 4200;HR;250", /^Määrä by Osasto.* 350,/],
    ["Sales order,Customer,Net / 50012,Alder,120 / 50047,Birch,80 / 50101,Alder,45", /^Net by Customer.* 245,/],
    ["Klant;Bestelling;Waarde / Els;700123;120 / Jan;700456;80 / Els;700981;45", /^Waarde by Klant.* 245,/],
    ["Item,Unit cost,Total / Desk,120.50,241.00 / Lamp,20.25,81.00", /^Total by Item.* 322,/],
    ["Tuote;Yhteensä;Kpl;À / Pöytä;240;2;120 / Lamppu;80;4;20 / Tuoli;150;3;50", /^Yhteensä by Tuote.* 470,/],
    ["Region,Sales tax,Revenue / North,8.25,100 / South,14.10,200", /^Revenue by Region.* 300,/],
    ["Bölge;Gelir;Vergi / Ege;100,5;18,1 / Marmara;200;20 / Ege;50;4", /^Gelir by Bölge.* 350.50,/],
    ["Shop,Jan,Feb,Mar,Q1 / A1,10,20,35,65 / B1,5,15,11,31 / C1,7,9,30,46", /^Q1 by Shop.* 142,/],
    [
      "Päivä;Saaja;Tapahtuma;Saldo / 2026-01-02;Aamu;-20,5;979,5 / 2026-01-03;Ilta;-30;949,5 / 2026-01-09;Aamu;100;1049,5",
      /^Tapahtuma by Saaja.* 49.50,/,
    ],
    ["Vuosi;Maa;Vienti / 2023;Suomi;15 / 2024;Suomi;18 / 2024;Viro;7", /^Vienti by Maa.* 40,/],
    ["Name,Dept,Age,Salary / Ann,IT,34,52000 / Bo,IT,45,61000 / Cy,HR,29,48000", /^Salary by Dept.* 161,000,/],
    ["Город;Доля;Продажи / Омск;0,25;100 / Тула;0,75;300", /^Продажи by Город.* 400,/],
    ["Region,List price,Amount / North,$10,100.50 / South,€12,200.25", /^Amount by Region.* 300.75,/],
    [
      "Region,Currency,Local,Amount EUR / North,USD,110,100.50 / South,GBP,170,200.25",
      /^Amount EUR by Region.* 300.75,/,
    ],
    ["Ticket ID,Status / 17,Open / 23,Shut / 31,Open", /^Rows by Status: The table has 3 rows/],
    ["Team,Budget,Actual / Red,100,120 / Blue,250,210", /Which shall I add up\? \| Add up Budget \| Add up Actual/],
    ["Paikka;Osasto / 4100;IT / 4200;HR", /No column is plainly one of amounts.*Count the rows/],
    ["Name,Emp / Ann,8002035 / Bo,8002107 / Cy,8002468", /No column is plainly one of amounts/],
    ["Отдел;Счёт;Расход / ИТ;4100;100,5 / Кадры;4200;200,25", /^Расход by Отдел.* 300.75,/],
    ["Alue;Tili;Arvo / Itä;4100;100 / Länsi;4200;250 / Etelä;4300;75", /Which shall I add up\? \| Add up Arvo/],
    ["Region,Amount / North,$10 / South,€12", /^Amount mixes currencies/],
    ["Region,Currency,Amount / North,USD,10 / South,EUR,12", /Only USD \| Only EUR/],
    ["Name,Project,Hours,Rate / Ann,Apollo,7:30,50 / Bo,Apollo,8:15,60 / Ann,Zeus,2:15,50", /^Hours by .* 18.00,/],
    ["Name,Start,Pay / Ann,7:30,50 / Bo,8:15,65", /^Pay by Name.* 115,/],
    ["Region;Umsatz", /only one line/],
    ["Region;2025;2026", /only one line/],
    ["Dear Ann / Thank you for the letter / Yours", /no figures to add up/],
  ])("%s", async (lines, expected) => expect(await outcome(lines)).toMatch(expected));
});

const SALES =
  "Date,Region,Sales Rep,Product,Units,Revenue,Currency / 2026-01-05,North,Ann,Desk,2,200.5,EUR / 2026-02-06,North,Bo,Lamp,3,60,EUR / 2026-02-09,South,Ann,Desk,1,99,EUR";

test.each([
  [{ amount: "units", by: "products" }, /^Units by Product.* 6,/],
  [{ by: "sales_rep please" }, /^Revenue by Sales Rep/],
  [{ by: "rep" }, /^Revenue by Sales Rep/],
  [{ by: "month" }, /^Revenue by month/],
  [{ request: "Wie viele Units je Product?" }, /^Units by Product/],
  [{ last: { amount: "Units", by: "Region" }, by: "Product" }, /^Units by Product/],
  [{ by: "Product line" }, /^No column is plainly “Product line”.*By Region \| By Product \| By Sales Rep/],
  [{ request: "the average revenue" }, /^Revenue by Region.* 359.50,.* The average is 119.83/],
  [{ request: "How much for lamps?" }, /^Revenue by Product/],
  [{ amount: "profit" }, /^No column of figures is plainly “profit”.*Add up Revenue \| Add up Units/],
  [{ amount: "Region" }, /^No column of figures/],
])("columns are matched as people type them: %j", async (args, expected) =>
  expect(await outcome(SALES, args)).toMatch(expected),
);

test("each answer to a question gives its own total", async () => {
  const mixed = "Region,Currency,Amount / North,USD,10 / South,EUR,12 / West,EUR,5";
  expect(await outcome(mixed, { currency: "EUR" })).toMatch(/ 17, over 2 rows in EUR/);
  const repeated = "Order,Region,Amount / A1,North,10.5 / A2,South,12 / A1,North,10.5";
  expect(await outcome(repeated)).toMatch(/^Row 4 .* exactly repeats an earlier row/);
  expect(await outcome(repeated, { repeats: "count" })).toMatch(/ 33.00, over 3/);
  expect(await outcome(repeated, { repeats: "drop" })).toMatch(/ 22.50, over 2/);
  const cyrillic = "Region;Amount / \xcc\xee\xf1\xea\xe2\xe0;5 / \xd2\xf3\xeb\xe0;7";
  expect(await outcome(cyrillic, {}, "latin1")).toContain("| Москва, Тула (Cyrillic) |");
});

test("a row under the total is counted only if the person says so", async () => {
  const late = "Area,Sales / South,100.5 / North,200 / East,50 / Total,350.5 / Islands,31";
  expect(await outcome(late)).toMatch(/“Islands, 31” may be worked out from other rows/);
  expect(await outcome(late, { doubtful: "drop" })).toMatch(/ 350.50, over 3/);
  expect(await outcome(late, { doubtful: "count" })).toMatch(/ 381.50, over 4/);
});

test("a year over a column is not an amount, and money in is not added to money out", async () => {
  const accounts =
    "Rivi,2026 / Tuotteet,5000 / Palvelut,2000 / Total A,7000 / Vuokra,1200 / Palkat,3100 / Total B,4300 / Voitto,2700";
  expect(await outcome(accounts)).toMatch(/Only Total A \| Only Total B \| All of them$/);
  expect(await outcome(accounts, { part: "Total B" })).toMatch(/ 4,300, over 2 rows in Total B/);
  const towns = "Town,2000 / Leeds,715 / York,181 / Hull,243";
  expect(await outcome(towns)).toMatch(/^Is the first row, “Town, 2000”/);
  expect(await outcome(towns, { firstRow: "heading" })).toMatch(/ 1,139, over 3 rows/);
  const named = "Line,Amount / Goods,5000 / Work,2000 / Total income,7000 / Rent,1200 / Pay,3100 / Total costs,4300";
  expect(await outcome(named)).toContain("Only Total income | Only Total costs");
  const bank = "Payee,Type,Amount / Shop,DR,45.20 / Employer,CR,2000 / Rent,DR,800";
  expect(await outcome(bank)).toContain("Only DR | Only CR");
  expect(await outcome(bank, { part: "DR" })).toMatch(/ 845.20, over 2 rows in DR/);
  expect(await outcome(bank.replaceAll("DR,", "DR,-"))).toMatch(/ 1,154.80, over 3/);
});

test("months side by side can be added together", async () => {
  const wide = "Team,Jan,Feb,Mar / Red,10,25,30 / Blue,5,6,7 / Green,100,220,300";
  expect(await outcome(wide)).toContain("| Add up Jan to Mar |");
  expect(await outcome(wide, { amount: "Jan to Mar" })).toMatch(/^Jan to Mar by Team.* 703,/);
});

const uploads = [
  ["sales-2.csv", "sales.csv"],
  ["sales.csv"],
  ["Old Sales.csv"],
  ["Q3 costs.xlsx"],
  ["product.csv"],
  ["report-2.csv"],
  ["report.csv"],
].map(([stored, name = stored]) => ({ path: `/inbox/${stored}`, name, mtime: 0 }));

test.each([
  ["A brief on SALES.CSV", { named: ["sales-2.csv", "sales.csv"] }],
  ["A brief on /inbox/sales.csv", { named: ["sales.csv"] }],
  ["Use old_sales.csv", { named: ["Old Sales.csv"] }],
  ["report.csv, please", { named: ["report.csv"] }],
  ["Summarise the q3-costs file by cost centre", { named: ["Q3 costs.xlsx"], options: { by: "cost centre" } }],
  ["A second brief by Product", { named: [], options: { by: "Product" }, subject: undefined }],
  ["Write a report for me", { named: [], subject: undefined }],
  ["A brief on new-sales.csv", { unknown: "new-sales.csv" }],
  ["A brief on sales q4", { named: [], subject: "sales q4" }],
  ["A summary of this for the board meeting", { named: [], subject: undefined }],
  ["A brief on the budget for Monday", { named: [], subject: "budget" }],
  ["by=Sales Rep amount=Net revenue, please", { named: [], options: { by: "Sales Rep", amount: "Net revenue" } }],
  ['{ decimal: "," }', { options: { decimal: "," } }],
  ["decimal=, and dateOrder=dmy.", { options: { decimal: ",", dateOrder: "dmy" } }],
  ['Use encoding=windows-1252. sheet="Q3, final"', { options: { encoding: "windows-1252", sheet: "Q3, final" } }],
])("a message is understood: %s", (message, expected) => {
  const request = requestIn(message, uploads);
  expect({ ...request, named: request.named.map(({ path }) => path.slice("/inbox/".length)) }).toMatchObject(expected);
});

test("letters that no font has make the brief a Word file", async () => {
  expect(await outcome("ክልል,Amount / አማራ,10 / ሶማሌ,20")).toMatch(/^Amount by ክልል.* 30,/);
  expect(await env.fs.exists("/out/t.docx")).toBe(true);
});
