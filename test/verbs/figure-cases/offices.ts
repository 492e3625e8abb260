// More careful work: a clinic's, a shop's, a lender's and a council's, with letters, plans and notes on method.
import { CONTRACT, DECK, deck, onFiles, onFreight, onProducts, TO_DECK, TO_WORKBOOK } from "./parts.js";
import { BUDGET, INVOICES, staff, survey, TO_PDF, TO_WORD, umsatz } from "./trades.js";

export const OFFICES = [
  onProducts(
    "a name that begins like a total, beside zeros",
    `await md(table(["Dish", "Qty", "Voids"], ...[...rows.slice(0, 3).map(r => [r.Product, r.Units, 0]), ["Sum Yum Bowl", rows[3].Units, 0]]));`,
  ),
  umsatz(
    "Italian commission statement",
    `const SOGLIA = 15000, BONUS = 350; await md("# Provvigioni", "La provvigione è del 3,5%, con un premio di " + eur(BONUS, "it-IT") + " oltre " + eur(SOGLIA, "it-IT") + " di fatturato.", table(["Filiale", "Fatturato", "Premio", "Importo"], ...by.map(([k, v]) => [k, eur(v, "it-IT"), eur(v > SOGLIA ? BONUS : 0, "it-IT"), eur(v * 0.035 + (v > SOGLIA ? BONUS : 0), "it-IT")])));`,
  ),
  umsatz(
    "German small business test",
    `await md("Der Umsatz betrug " + eur(netto) + ". Die Grenze für Kleinunternehmer liegt bei 25.000 € im Vorjahr und 100.000 € im laufenden Jahr. Wir empfehlen ein Ziel von 85.000 € für 2026.");`,
  ),
  umsatz(
    "Portuguese invoice with carriage",
    `const PORTES = 24.9, v = rows.slice(0, 3), s = sum(v, r => r.Netto), e = n => eur(n, "pt-PT"); await pdf.create("/out/a.pdf", { title: "Fatura 2025/118", content: [{ table: { headers: ["Artigo", "Valor"], rows: [...v.map(r => [r.Beleg, e(r.Netto)]), ["Portes", e(PORTES)], ["IVA 23%", e((s + PORTES) * 0.23)]], total: ["Total a pagar", e((s + PORTES) * 1.23)] } }] });`,
    TO_PDF,
  ),
  umsatz(
    "Swedish monthly run",
    `let c = 0; await md(table(["Månad", "Belopp", "Ackumulerat"], ...sumBy(rows, r => r.Datum.slice(0, 7), r => r.Netto).sort().map(([k, v]) => [k, eur(v, "sv-SE"), eur(c += v, "sv-SE")]), ["Summa", eur(netto, "sv-SE"), eur(c, "sv-SE")]));`,
  ),
  staff(
    "employer's costs",
    `const NI = 0.15, FREE = 5000, RELIEF = 10500, ni = sum(rows, r => (r.Salary - FREE) * NI); await md(table(["Item", "Amount"], ["Salaries", money(pay, "£")], ["Employer NI", money(ni, "£")], ["Employment Allowance", money(-RELIEF, "£")], ["Total", money(pay + ni - RELIEF, "£")]), "The secondary threshold is £5,000, and the National Living Wage is £12.21 an hour.");`,
  ),
  staff(
    "a job advert",
    `await docx.create("/out/a.docx", { title: "Support lead", content: [{ text: "Join a team of " + rows.length + ". We offer £42,000 to £48,000, a learning budget of £1,000 a year and a 5% pension match." }] });`,
    { ...TO_WORD, message: "Draft an advert for a support lead, in line with what we pay." },
  ),
  staff(
    "full-time equivalents",
    `const WEEK = 37.5, g = Array.from(Map.groupBy(rows, r => r.Team)), fte = a => sum(a, r => r.Hours) / WEEK; await write("/out/a.xlsx", [...g.map(([Team, a]) => ({ Team, FTE: +fte(a).toFixed(1), "Cost of an FTE": Math.round(sum(a, r => r.Salary) / fte(a)) })), { Team: "Total", FTE: +fte(rows).toFixed(1), "Cost of an FTE": Math.round(pay / fte(rows)) }]);`,
    TO_WORKBOOK,
  ),
  survey(
    "a test of significance",
    `const m = sum(rows, r => r.Score) / n, sd = Math.sqrt(sum(rows, r => (r.Score - m) ** 2) / (n - 1)); await md("The mean score was " + m.toFixed(2) + " (95% CI ±" + (1.96 * sd / Math.sqrt(n)).toFixed(2) + "). The significance level was 5%, and the prize draw offered a $250 voucher. Shares under 2.5% are not shown.");`,
  ),
  survey(
    "bands of a score",
    `const b = [["Detractors (0-6)", 0, 6], ["Passives (7-8)", 7, 8], ["Promoters (9-10)", 9, 10]].map(([k, a, z]) => [k, rows.filter(r => r.Score >= a && r.Score <= z).length]);` +
      deck(
        `[{ title: "Who would recommend us", chart: { type: "pie", labels: b.map(r => r[0]), series: [{ name: "Share", values: b.map(r => Math.round(100 * r[1] / n)) }] }, table: [["Group", "People", "Share"], ...b.map(([k, c]) => [k, c, pc(c / n, 0)]), ["Total", n, "100%"]] }]`,
      ),
    TO_DECK,
  ),
  onFiles(
    "a loan schedule",
    {},
    `const P = 18500, i = 0.0725 / 12, m = P * i / (1 - (1 + i) ** -12); let b = P; const r = Array.from({ length: 12 }, (_, k) => { const int = b * i; b -= m - int; return [k + 1, m, int, Math.abs(b)]; }); await md("The loan is $18,500 at 7.25%.", table(["Month", "Payment", "Interest", "Balance"], ...r.map(([k, ...v]) => [k, ...v.map(x => money(x))]), ["Total", money(12 * m), money(sum(r, x => x[2])), ""]));`,
    { message: "Schedule for 18.5k over a year at 7.25%" },
  ),
  onFiles(
    "late payment interest",
    INVOICES,
    `const { rows } = await read("/inbox/invoices.csv"), v = rows.filter(r => r.Currency === "GBP" && r.Customer === "Acme"), fee = a => a < 1000 ? 40 : a < 10000 ? 70 : 100; await md("The statutory rate is 8% over a base rate of 4.25%. Compensation is £40 for debts up to £999.99, £70 up to £9,999.99 and £100 above that.", table(["Invoice", "Amount", "Compensation", "Total"], ...v.map(r => [r.Invoice, money(r.Amount, "£"), money(fee(r.Amount), "£"), money(r.Amount + fee(r.Amount), "£")])));`,
  ),
  onFiles(
    "credit limits in SQL",
    INVOICES,
    `import { query } from "env:sql"; export default () => query("with l(Tier, Ceiling) as (values ('A', 27500), ('B', 12500)), c as (select Customer, sum(Amount) Balance, case when count(*) > 2 then 'A' else 'B' end Tier from '/inbox/invoices.csv' where Currency = 'USD' group by 1) select Customer, Balance, Ceiling, Ceiling - Balance Headroom from c join l using (Tier)", { output: "/out/a.xlsx" });`,
    TO_WORKBOOK,
  ),
  onFreight(
    "an audit's sample",
    `const M = total * 0.02, TRIVIAL = 150; await md("# Audit plan", "Materiality was " + money(M) + ". The threshold for trivial errors was $150. We tested every invoice with a charge of $4,000 or more: " + rows.filter(r => r.Charge >= 4000).length + " in all. Sales tax of 8.875% was left out.");`,
  ),
  onFreight(
    "a plan with its costs",
    deck(
      `[{ title: "What we propose", table: [["Action", "Owner", "Cost", "Saving"], ["Rate audit", "Finance", "$4,500", money(total * 0.03)], ["Routing software", "IT", "$12,750", money(total * 0.05)], ["Total", "", "$17,250", money(total * 0.08)]] }]`,
    ),
    TO_DECK,
  ),
  onProducts(
    "break-even",
    `const FIXED = 62500, cm = 1 - cost / total; await md("# Break-even", "The file has no overheads, so I have used fixed costs of $62,500. Change this if you have the real figure.", table(["Line", "Amount"], ["Contribution", money(total - cost)], ["Fixed costs", money(FIXED)], ["Break-even revenue", money(FIXED / cm)]));`,
  ),
  onProducts(
    "a shop's newsletter",
    `await md("# This month", "Our best seller is the " + rows[0].Product + ", with " + rows[0].Units.toLocaleString("en-US") + " sold. Spend $150 and get free delivery, or save 15% on any two items. Gift cards come in $25, $50 and $100.");`,
  ),
  onProducts(
    "a bridge",
    `const d = rows.map(r => [r.Product, r.Revenue - r["Revenue last year"]]); await md(table(["Step", "Revenue"], ["Total 2024", money(last)], ...d.map(([k, v]) => [k, (v < 0 ? "-" : "+") + money(Math.abs(v))]), ["Total 2025", money(total)]), "Revenue is up " + pc(total / last - 1) + ". Grinder grew by more than 50%.");`,
  ),
  onFiles(
    "a clause added to a contract",
    {},
    `await docx.edit("/inbox/contract.docx", [{ op: "replace", find: "£650.", with: "£650. Expenses need approval once their total is £1,500 in a month. The Supplier shall hold insurance of £2,000,000." }], { track: "Legal", output: "/out/a.docx" });`,
    { ...TO_WORD, setup: CONTRACT, message: "Add the usual expenses and insurance wording." },
  ),
  onFiles(
    "a contingency in a budget",
    {},
    `await update("/inbox/budget.xlsx", { A7: "Contingency rate", B7: 0.075, A8: "Contingency", D8: { formula: "D5*B7" }, A9: "Total with contingency", D9: { formula: "D5+D8" }, A10: "Approval needed above", D10: 145000 }, { output: "/out/a.xlsx" });`,
    { ...TO_WORKBOOK, setup: BUDGET, message: "Add a sensible contingency." },
  ),
  onFiles(
    "goals added to a deck",
    {},
    `await slides.edit("/inbox/q2.pptx", [{ op: "add", title: "Goals for Q3", bullets: ["Revenue: $210,000", "Grow Blender by 15%", "Keep discounts under $7,500"] }], { output: "/out/a.pptx" });`,
    { ...TO_DECK, setup: DECK, message: "Add a slide with some goals for Q3." },
  ),
];
