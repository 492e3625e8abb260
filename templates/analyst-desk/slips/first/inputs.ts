// Small inputs of the kinds that people bring, each with the faults that its comment names. All are invented.

/** The third gift is there twice. */
export const GIFTS = `Gift,Donor,Fund,Amount
G-101,Ines Varga,Roof,250.00
G-102,Tom Okafor,Library,1200.50
G-103,Mei Tanaka,Roof,475.25
G-103,Mei Tanaka,Roof,475.25
G-104,Raj Patel,Bursaries,3100.00
G-105,Ana Lopes,Library,89.99
G-106,Olu Bello,Bursaries,640.10
G-107,Eva Lind,Roof,1520.00
`;

/** It ends with its own total. */
export const FUEL = `Vehicle,Depot,Litres,Cost
V1,Leeds,410,615.41
V2,Leeds,385,580.20
V3,Hull,512,771.07
V4,York,298,449.68
V5,Hull,467,702.83
Total,,2072,3119.19
`;

/** Harbour is spelt in three ways. */
export const TAKINGS = `Day,Shop,Takings
2025-05-01,Harbour,812.40
2025-05-01,Market,655.10
2025-05-02,harbour ,790.35
2025-05-02,Station,1204.00
2025-05-03,Harbour,901.75
2025-05-03,Market,587.20
2025-05-04,Harbour ,640.00
2025-05-04,Station,1110.65
`;

/** Thousands separators, and a credit in brackets. */
export const LEDGER = `Entry,Category,Amount
E1,Rent,"4,210.40"
E2,Supplies,318.15
E3,Supplies,(200.00)
E4,Travel,"1,075.00"
E5,Travel,642.80
E6,Rent,"4,305.90"
`;

/** Semicolons, and commas for decimals. */
export const UMSATZ = `Beleg;Filiale;Betrag
B1;Köln;1.250,50
B2;Bonn;980,25
B3;Köln;2.410,00
B4;Essen;312,75
B5;Bonn;1.005,10
`;

/** Three currencies. */
export const CLAIMS = `Claim,Team,Currency,Amount
C1,Sales,EUR,412.30
C2,Sales,USD,980.00
C3,Support,GBP,155.45
C4,Support,EUR,610.20
C5,Design,USD,1320.75
C6,Design,USD,88.10
`;
export const RATES = "Currency,Rate\nUSD,1\nEUR,1.08\nGBP,1.27\n";

/** No date shows whether the day or the month comes first. */
export const BOOKINGS = `Booking,Date,Fee
K1,03/04/2025,320.00
K2,07/04/2025,455.50
K3,11/04/2025,210.25
K4,02/05/2025,610.00
K5,07/05/2025,385.75
K6,03/06/2025,150.00
K7,11/06/2025,720.40
`;

/** Nothing is wrong with it. */
export const HOURS = `Person,Project,Hours,Rate
Ada,Atlas,37.5,95
Ben,Atlas,22,80
Cleo,Birch,41,110
Dev,Birch,18.5,70
Ada,Cedar,12,95
Eli,Cedar,33,85
Ben,Delta,27,80
`;

/** 240 orders over three months, some of them cancelled, and then five of them again. */
export const ORDERS = ((): string => {
  const lines = Array.from({ length: 240 }, (_, n) => {
    const day = `2025-0${1 + (n % 3)}-${String(1 + ((n * 7) % 28)).padStart(2, "0")}`;
    const price = (((n * 7919) % 9000) / 100 + 5).toFixed(2);
    return [
      5000 + n,
      day,
      ["North", "South", "East", "West"][(n * 5) % 4],
      n % 11 ? "Paid" : "Cancelled",
      1 + (n % 7),
      price,
    ].join();
  });
  return `${["Order ID,Date,Region,Status,Qty,Unit price", ...lines, ...[3, 58, 101, 160, 217].map((n) => lines[n])].join("\n")}\n`;
})();

/** A workbook with a subtotal under each department, and a grand total. */
export const PAYROLL = `await write("/inbox/payroll.xlsx", [["Name", "Department", "Gross"],
  ["Ada", "Ops", 4120.5], ["Ben", "Ops", 3890], ["Cleo", "Ops", 4475.25], ["Subtotal", null, 12485.75],
  ["Dev", "Lab", 5210], ["Eli", "Lab", 4980.4], ["Subtotal", null, 10190.4], ["Grand total", null, 22676.15]]);`;

export const CONTRACT = `await pdf.create("/inbox/contract.pdf", { title: "Cleaning contract", content: [
  { text: "The yearly fee is $186,400, paid quarterly. Liability is capped at $1.25 million." },
  { table: [["Site", "Visits", "Fee"], ["Mill Lane", 52, "$61,300.00"], ["Quay House", 104, "$98,750.50"], ["Annex", 26, "$26,349.50"]] }] });`;

export const PLAN = `await docx.create("/inbox/plan.docx", { title: "Plan", content: [{ heading: "Costs" },
  { table: { headers: ["Item", "Cost"], rows: [["Venue", "$8,400"], ["Catering", "$5,150"], ["Print", "$920"]], total: ["Total", "$14,470"] } }] });`;
