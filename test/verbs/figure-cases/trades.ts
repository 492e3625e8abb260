// Everyday careful work of several trades and languages, with the constants and the prose that such work has.
import { CONTRACT, DECK, deck, onFiles, onFreight, onProducts, TO_DECK, TO_WORKBOOK } from "./parts.js";

const file = (name, head, count, row) => ({
  [`/inbox/${name}`]: [head, ...Array.from({ length: count }, (_, at) => row(at))].join("\n"),
});
const odd = (at, least, most) => (least + (((at + 5) ** 3 * 6007) % ((most - least) * 100)) / 100).toFixed(2);
const day = (at) => `2025-0${1 + (at % 9)}-${10 + ((at * 7) % 18)}`;
const pick = (at, ...list) => list[(at * at + (at >> 1)) % list.length];
export const STAFF = file("staff.csv", "Id,Name,Team,Salary,Hours,Km", 14, (at) =>
  [
    `E${101 + at}`,
    `Person ${"ABCDEFGHIJKLMN"[at]}`,
    pick(at, "Sales", "Support", "Finance"),
    31000 + at * 2350,
    30 + at,
    85 + at * 41,
  ].join(),
);
export const UMSATZ = file("umsatz.csv", "Beleg;Datum;Filiale;Netto", 36, (at) =>
  [`R-${700 + at}`, day(at), pick(at, "Köln", "Bonn", "Essen", "Mainz"), odd(at, 200, 4000).replace(".", ",")].join(
    ";",
  ),
);
export const INVOICES = file("invoices.csv", "Invoice,Due,Customer,Currency,Amount", 40, (at) =>
  [
    `I-${3000 + at}`,
    day(at),
    pick(at, "Acme", "Birch", "Corvo", "Delta", "Elm"),
    ["USD", "EUR", "GBP"][at % 3],
    odd(at, 90, 9000),
  ].join(),
);
export const SURVEY = file("survey.csv", "Respondent,Site,Score,Channels", 193, (at) =>
  [
    at + 1,
    pick(at, "Leeds", "York", "Hull"),
    at % 97 === 3 ? 0 : 4 + ((at * at + at * 3 + (at >> 2)) % 7),
    pick(at, "Web", "Web|Shop", "Shop|Phone", "Web|Phone"),
  ].join(),
);
export const staff = (name, code, more = {}) =>
  onFiles(name, STAFF, `const { rows } = await read("/inbox/staff.csv"), pay = sum(rows, r => r.Salary);${code}`, more);
export const umsatz = (name, code, more = {}) =>
  onFiles(
    name,
    UMSATZ,
    `const { rows } = await read("/inbox/umsatz.csv"), netto = sum(rows, r => r.Netto), by = sumBy(rows, r => r.Filiale, r => r.Netto), eur = (n, l = "de-DE") => n.toLocaleString(l, { style: "currency", currency: "EUR" });${code}`,
    more,
  );
export const survey = (name, code, more = {}) =>
  onFiles(name, SURVEY, `const { rows } = await read("/inbox/survey.csv"), n = rows.length;${code}`, more);
export const [TO_PDF, TO_WORD] = [{ output: "/out/a.pdf" }, { output: "/out/a.docx" }];
export const BUDGET = `await write("/inbox/budget.xlsx", [["Line", "Q1", "Q2", "Total"], ["Rent", 12400, 12400, { formula: "B2+C2" }], ["Wages", 48210.5, 50118.25, { formula: "B3+C3" }], ["Travel", 3120.4, 2877.15, { formula: "B4+C4" }], ["Total", { formula: "SUM(B2:B4)" }, { formula: "SUM(C2:C4)" }, { formula: "SUM(D2:D4)" }]], { sheet: "Budget" });`;

export const TRADES = [
  umsatz(
    "German report with VAT and a threshold",
    `const UST = 0.19, GRENZE = 2500; await md("# Umsatzbericht", table(["Filiale", "Netto"], ...by.map(([k, v]) => [k, eur(v)]), ["Zwischensumme", eur(netto)], ["USt. 19 %", eur(netto * UST)], ["Gesamtbetrag", eur(netto * (1 + UST))]), rows.filter(r => r.Netto > GRENZE).length + " Belege liegen über " + eur(GRENZE) + " und brauchen eine zweite Unterschrift.");`,
  ),
  umsatz(
    "French note with a target",
    `const OBJECTIF = 18500; await md("# Ventes", "Hypothèse : un objectif de " + eur(OBJECTIF, "fr-FR") + " par agence, en hausse de 4,5 %.", table(["Agence", "Ventes", "Objectif", "Part de l'objectif"], ...by.map(([k, v]) => [k, eur(v, "fr-FR"), eur(OBJECTIF, "fr-FR"), pc(v / OBJECTIF)]), ["Total HT", eur(netto, "fr-FR"), eur(OBJECTIF * by.length, "fr-FR"), pc(netto / OBJECTIF / by.length)]));`,
  ),
  umsatz(
    "Spanish top two above the whole",
    `await md("# Las dos mejores sucursales", table(["Sucursal", "Importe"], ...by.sort((a, b) => b[1] - a[1]).slice(0, 2).map(([k, v]) => [k, eur(v, "es-ES")]), ["Total de la empresa", eur(netto, "es-ES")]));`,
  ),
  umsatz(
    "French total with tax",
    `await md(table(["Agence", "Montant HT"], ...by.map(([k, v]) => [k, eur(v, "fr-FR")]), ["Total TTC", eur(netto * 1.2, "fr-FR")]));`,
  ),
  umsatz(
    "Dutch bands",
    `await md(table(["Klasse", "Aantal"], ...[["tot € 750", 0, 750], ["€ 750 tot € 2.250", 750, 2250], ["vanaf € 2.250", 2250, Infinity]].map(([k, a, b]) => [k, rows.filter(r => r.Netto >= a && r.Netto < b).length]), ["Totaal", rows.length]));`,
  ),
  umsatz(
    "German dunning letter",
    `const GEBUEHR = 7.5, r = rows[3]; await docx.create("/out/a.docx", { title: "Zahlungserinnerung", content: [{ text: "Die Rechnung " + r.Beleg + " über " + eur(r.Netto) + " ist offen. Mit der Mahngebühr von " + eur(GEBUEHR) + " ergibt sich " + eur(r.Netto + GEBUEHR) + "." }, { text: "Muster GmbH, HRB 48213, Stammkapital 25.000 €, IBAN DE89 3704 0044 0532 0130 00" }] });`,
    TO_WORD,
  ),
  staff(
    "payroll with tax bands",
    `const ALLOWANCE = 12570, HIGHER = 50270; const tax = s => 0.2 * (Math.min(s, HIGHER) - ALLOWANCE) + 0.4 * Math.max(0, s - HIGHER); await md("Tax uses the 2025/26 figures: £12,570 tax free, then 20% to £50,270 and 40% after that.", table(["Name", "Gross", "Tax free", "Tax", "Net"], ...rows.map(r => [r.Name, money(r.Salary, "£"), money(ALLOWANCE, "£"), money(tax(r.Salary), "£"), money(r.Salary - tax(r.Salary), "£")])));`,
  ),
  staff(
    "mileage",
    `const KM_PER_MILE = 1.609344, RATE = 0.67; await md("Distances are converted at 1.609344 km to the mile and paid at $0.67.", table(["Name", "Miles", "Due"], ...rows.map(r => [r.Name, (r.Km / KM_PER_MILE).toFixed(1), money(r.Km / KM_PER_MILE * RATE)]), ["Total", (sum(rows, r => r.Km) / KM_PER_MILE).toFixed(1), money(sum(rows, r => r.Km) / KM_PER_MILE * RATE)]));`,
  ),
  staff(
    "pay rise options",
    `await md(table(["Option", "Increase", "New payroll"], ...[["Low", 2.5], ["Middle", 3.75], ["High", 5.25]].map(([k, p]) => [k, "+" + p + "%", money(pay * (1 + p / 100))])), "A year is 2,080 hours, so the mean hourly rate is " + money(pay / rows.length / 2080) + ".");`,
  ),
  staff(
    "capped contribution",
    `const CAP = 2345; await write("/out/a.xlsx", rows.map(r => ({ Name: r.Name, Salary: r.Salary, Contribution: Math.min(CAP, r.Salary * 0.05) })), { formats: { Contribution: "$#,##0.00" } });`,
    TO_WORKBOOK,
  ),
  staff(
    "total of medians",
    `const med = a => a.map(r => r.Salary).sort((x, y) => x - y)[a.length >> 1]; await md(table(["Team", "People", "P50 pay", "Top pay"], ...Array.from(Map.groupBy(rows, r => r.Team), ([k, a]) => [k, a.length, money(med(a)), money(Math.max(...a.map(r => r.Salary)))]), ["Total", rows.length, money(med(rows)), money(Math.max(...rows.map(r => r.Salary)))]));`,
  ),
  survey(
    "net promoter score",
    `const nps = a => Math.round(100 * (a.filter(r => r.Score >= 9).length - a.filter(r => r.Score <= 6).length) / a.length); await md(table(["Site", "Responses", "NPS"], ...Array.from(Map.groupBy(rows, r => r.Site), ([k, a]) => [k, a.length, nps(a)]), ["Total", n, nps(rows)]), "The margin of error is ±" + pc(1.96 * Math.sqrt(0.25 / n)) + " at 95% confidence.");`,
  ),
  survey(
    "several answers each",
    `await md("## Where do you buy?", table(["Channel", "Respondents", "Share"], ...["Web", "Shop", "Phone"].map(k => { const c = rows.filter(r => r.Channels.includes(k)).length; return [k, c, pc(c / n)]; }), ["Total", n, "100%"]));`,
  ),
  survey(
    "a share beside a tolerance",
    `const by = sumBy(rows, r => r.Score, () => 1); if (Math.abs(sum(by, r => r[1] / n) - 1) > 0.011) throw new Error("off"); const TOLERANCE = 0.01; await md(table(["Score", "Count", "Share"], ...by.slice(0, 4).map(([k, c]) => ["Score " + k, c, pc(c / n)]), ["Others", sum(by.slice(4), r => r[1]), pc(sum(by.slice(4), r => r[1]) / n)]), "Zero scores were up " + pc(2 / n) + " of all.");`,
  ),
  onFiles(
    "receivables in one currency",
    INVOICES,
    `const FX = { USD: 1, EUR: 1.0842, GBP: 1.2715 }; const { rows } = await read("/inbox/invoices.csv"), by = sumBy(rows, r => r.Currency, r => r.Amount); await md(table(["Currency", "Local", "FX", "USD"], ...by.map(([k, v]) => [k, money(v, ""), FX[k], money(v * FX[k])]), ["Total", "", "", money(sum(by, ([k, v]) => v * FX[k]))]), "€1 = $1.0842 and £1 = $1.2715.");`,
  ),
  onFiles(
    "ageing in SQL",
    INVOICES,
    `import { query } from "env:sql"; import { write } from "env:spreadsheets"; export default async () => { const { rows } = await query("select Currency, case when Amount < 1250 then 'Small' when Amount < 4750 then 'Medium' else 'Large' end as Band, count(*) as Invoices, sum(Amount) as Due, round(sum(Amount) * 0.0175, 2) as Provision, 1250 as Floor from '/inbox/invoices.csv' group by all order by 1, 2"); await write("/out/a.xlsx", rows); }`,
    TO_WORKBOOK,
  ),
  onFreight(
    "rollup in SQL",
    `const { query } = await import("env:sql"); const r = await query("select coalesce(Carrier, 'Total') c, count(distinct substr(cast(Shipped as varchar), 1, 7)) m, round(sum(Charge) / sum(\\"Weight kg\\") * 1000, 2) t, sum(Charge) s from '/inbox/freight.csv' group by rollup(Carrier) order by grouping(Carrier), 1"); await md(table(["Carrier", "Months", "A tonne", "Spend"], ...r.rows.map(x => [x.c, x.m, money(x.t), money(x.s)])));`,
  ),
  onFreight(
    "emissions",
    `const FACTOR = 0.10749, KM = 1185, PRICE = 68.45; const t = sum(rows, r => r["Weight kg"]) / 1000 * KM * FACTOR / 1000; await md("# Carbon", table(["Input", "Value"], ["Route length (km)", KM.toLocaleString("en-US")], ["kg CO2e a tonne-km", FACTOR], ["Carbon price", money(PRICE)], ["Tonnes CO2e", t.toFixed(2)], ["Total cost", money(t * PRICE)]));`,
  ),
  onFreight(
    "a pdfkit layout",
    `const { default: PDF } = await import("pdfkit"); const doc = new PDF({ size: [595.28, 841.89], margin: 56.7 }), parts = []; doc.on("data", p => parts.push(p)); const done = new Promise(r => doc.on("end", r)); let y = 120; for (const [k, v] of [...by, ["Total", total]]) { doc.text(k, 56.7, y); doc.text(money(v), 300, y, { width: 140, align: "right" }); y += 22.5; } doc.text("Questions: +44 20 7946 0958, PO 4500123, ISO 9001:2015, v2.10", 56.7, 400); doc.end(); await done; await writeFile("/out/a.pdf", Buffer.concat(parts));`,
    TO_PDF,
  ),
  onFreight(
    "recommendations",
    deck(
      `[{ title: "Freight cost " + money(total), bullets: ["Tender the two dearest lanes: a 7.5% cut would save " + money(total * 0.075), "Ask for sign-off on any shipment of $3,750 or more", "Set aside $12,500 for a rate audit", "Aim to bring cost down 12% by December"] }]`,
    ),
    TO_DECK,
  ),
  onFreight(
    "a Pareto chart",
    `by.sort((a, b) => b[1] - a[1]); let c = 0;` +
      deck(
        `[{ title: "Running spend", chart: { type: "line", labels: by.map(r => r[0]), series: [{ name: "Spend", values: by.map(r => Math.round(c += r[1])) }] }, table: [["Carrier", "Spend"], ...by.map(([k, v]) => [k, money(v)])] }]`,
      ),
    TO_DECK,
  ),
  onFreight(
    "a web page",
    `await writeFile("/out/a.html", '<!doctype html><style>body{max-width:1140px;line-height:1.45}</style><h1>Freight</h1><svg viewBox="0 0 1280 720">' + by.map(([k, v], i) => '<text x="12.5" y="' + (40.5 + i * 30) + '">' + k + " " + money(v) + "</text>").join("") + "</svg><p>Invoices within $0.05 of the quote count as matched. Spend was " + money(total) + ".</p>");`,
    { output: "/out/a.html" },
  ),
  onFreight(
    "a Japanese summary",
    `const RATE = 151.35; await md("# 運賃", "為替レートは1ドル=¥151.35と仮定します。", table(["運送会社", "金額"], ...by.map(([k, v]) => [k, "¥" + Math.round(v * RATE).toLocaleString("ja")]), ["合計", "¥" + Math.round(total * RATE).toLocaleString("ja")]));`,
  ),
  onProducts(
    "a price list that ends in 99",
    `const TIERS = [4.99, 7.99, 12.99, 29.99, 34.99, 39.99, 69.99, 74.99]; await md(table(["Product", "Price now", "New price"], ...rows.map(r => [r.Product, money(r.Revenue / r.Units), money(TIERS.find(t => t > r.Revenue / r.Units))])));`,
  ),
  onProducts(
    "a valuation",
    `const WACC = 0.085, G = 0.025, CAPEX = 137500, f = [1, 2, 3].map(y => (total - cost) * (1 + G) ** y); await md("Profit grows 2.5% a year and is discounted at 8.5%.", table(["Year", "Cash flow", "Present value"], ...f.map((v, i) => [2026 + i, money(v), money(v / (1 + WACC) ** (i + 1))]), ["Total", money(sum(f, v => v)), money(sum(f.map((v, i) => v / (1 + WACC) ** (i + 1)), v => v))]), "The line costs " + money(CAPEX) + ".");`,
    { message: "Is the new line (137.5k) worth it?" },
  ),
  onProducts(
    "totals that are rows of a summary",
    `await md(table(["Measure", "This year"], ["Total revenue", money(total)], ["Cost of goods", money(cost)], ["Marketing at 6%", money(total * 0.06)], ["Total costs", money(cost + total * 0.06)], ["Total profit", money(total * 0.94 - cost)], ["Total units", sum(rows, r => r.Units)]));`,
  ),
  onFiles(
    "a contract's fee raised",
    {},
    `await docx.edit("/inbox/contract.docx", [{ op: "replace", find: "£84,000, paid", with: "£86,940, paid" }, { op: "replace", find: "£7,000", with: "£7,245" }, { op: "replace", find: "£650", with: "£672.75" }, ...[["Support", "£49,680"], ["Hosting", "£25,357.50"], ["Training", "£11,902.50"], ["Total", "£86,940"]].map(([row, text]) => ({ op: "setCell", row, column: "Fee", text }))], { track: "Legal", output: "/out/a.docx" });`,
    { ...TO_WORD, setup: CONTRACT, message: "Put the fees up by 3.5%, tracked." },
  ),
  onFiles(
    "a contract marked up for the buyer",
    {},
    `await docx.edit("/inbox/contract.docx", [{ op: "replace", find: "£250,000", with: "£375,000" }, { op: "replace", find: "4% above", with: "2.5% above" }, { op: "replace", find: "£650.", with: "£595. Each hour of downtime earns a credit of £125." }], { track: "Legal", output: "/out/a.docx" });`,
    { ...TO_WORD, setup: CONTRACT, message: "We're the buyer. Push back on the terms." },
  ),
  onFiles(
    "a line added to a budget",
    {},
    `await update("/inbox/budget.xlsx", { F1: "Inflation", G1: 0.032, F2: "Software", G2: 1317, F3: "Q3 wages", G3: { formula: "C3*(1+G1)" } }, { output: "/out/a.xlsx" });`,
    {
      ...TO_WORKBOOK,
      setup: BUDGET,
      message: "Note software beside it: 439 a month for the quarter. Project Q3 wages.",
    },
  ),
  onProducts(
    "a deck brought up to date",
    `await slides.edit("/inbox/q2.pptx", [{ op: "replace", find: "$193,192", with: "$" + Math.round(total).toLocaleString("en-US") }, { op: "add", title: "Outlook", bullets: ["Revenue is up 11.0% on last year", "Kettle and Blender added $13.5k between them", "Every point of margin is worth about $2,150"] }], { output: "/out/a.pptx" });`,
    { ...TO_DECK, setup: DECK },
  ),
];
