// The second set's inputs: exports and workbooks as their systems and their owners save them.

/** Amounts with pence that follow no pattern and are the same on every run. */
const amount = (at: number, least: number, most: number): number =>
  least + (((at + 3) ** 3 * 7919 + at * 104729) % ((most - least) * 100)) / 100;
const grouped = (value: number, locale = "en-US"): string =>
  value.toLocaleString(locale, { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const two = (value: number): string => String(value).padStart(2, "0");
const turn = <T>(list: T[], at: number): T => list[at % list.length] as T;
const times = <T>(count: number, make: (at: number) => T): T[] => Array.from({ length: count }, (_, at) => make(at));
const lines = (...rows: string[]): string => `${rows.join("\r\n")}\r\n`;

const CARRIERS = ["Baltic Line", "Kestrel Freight", "Norda", "Oakway Haulage", "Pelican Air"];
const shipment = (at: number): string =>
  [
    `FR-${20410 + at}`,
    `2025-${two(1 + (at % 6))}-${two(1 + ((at * 5) % 28))}`,
    turn(CARRIERS, at * at + (at >> 1)),
    120 + ((at * 37) % 900),
    amount(at, 300, 5200).toFixed(2),
  ].join(",");
const FREIGHT_HEADER = "Invoice,Shipped,Carrier,Weight kg,Charge";
export const FREIGHT = { "/inbox/freight.csv": lines(FREIGHT_HEADER, ...times(48, shipment)) };
/** Two pages of an export that overlap by three records. */
export const FREIGHT_REPEATED = {
  "/inbox/freight.csv": lines(FREIGHT_HEADER, ...times(30, shipment), ...times(21, (at) => shipment(at + 27))),
};
export const freightWeek = (week: number): Record<string, string> => ({
  [`/inbox/weeks/week-${week}.csv`]: lines(FREIGHT_HEADER, ...times(9, (at) => shipment(at + week * 9))),
});

const CLINICS = ["Altona", "Barmbek", "Eimsbüttel", "Harburg"];
export const CLINIC = {
  "/inbox/abrechnung.csv": lines(
    "\uFEFFAbrechnung 1. Quartal 2025;;;",
    ";;;",
    "Beleg;Datum;Praxis;Betrag",
    ...times(36, (at) =>
      [
        70100 + at,
        `${two(1 + ((at * 11) % 28))}.${two(1 + (at % 3))}.2025`,
        turn(CLINICS, at + (at >> 2)),
        grouped(amount(at, 80, 3900), "de-DE"),
      ].join(";"),
    ),
  ),
};

const FUNDS = ["Youth Music", "Roof Appeal", "Food Bank", "youth music ", "Roof Appeal", "Food Bank", "Youth Music"];
export const GIFTS = {
  "/inbox/gifts.csv": lines(
    "Gift no,Donor,Fund,Gift",
    ...times(
      35,
      (at) => `${5001 + at},Donor ${two(1 + ((at * 7) % 23))},${turn(FUNDS, at)},${amount(at, 20, 900).toFixed(2)}`,
    ),
  ),
};

const TEAMS = ["Field", "Product", "Support"];
export const CLAIMS = {
  "/inbox/claims.csv": lines(
    "Claim,Team,Currency,Amount",
    ...times(27, (at) =>
      [`C${900 + at}`, turn(TEAMS, at), turn(["GBP", "EUR", "GBP", "USD"], at), amount(at, 15, 980).toFixed(2)].join(
        ",",
      ),
    ),
  ),
};
export const RATES = { "/inbox/rates.csv": lines("Currency,GBP per unit", "GBP,1", "EUR,0.8462", "USD,0.7815") };
export const ROYALTIES = {
  "/inbox/royalties.csv": lines(
    "Title,Outlet,Royalty",
    ...times(
      16,
      (at) => `Book ${1 + (at % 4)},Outlet ${1 + at},${turn(["$", "€", "$"], at)}${amount(at, 90, 990).toFixed(2)}`,
    ),
  ),
};

const ACCOUNTS = ["Rent", "Repairs", "Service charge", "Parking"];
const entry = (at: number): number => (at % 6 === 4 ? -amount(at, 100, 800) : amount(at, 400, 7800));
export const LEDGER = {
  "/inbox/ledger.csv": lines(
    "Entry,Account,Net",
    ...times(30, (at) => {
      const text = grouped(Math.abs(entry(at)));
      return `J${3300 + at},${turn(ACCOUNTS, at)},"${entry(at) < 0 ? `(${text})` : text}"`;
    }),
  ),
};

const STORES = ["Leith", "Morningside", "Portobello"];
const takings = times(21, (at) => amount(at, 200, 990));
export const TILL = {
  "/inbox/till.csv": lines(
    "Day,Store,Takings",
    ...takings.map((value, at) => `2025-05-${two(12 + Math.floor(at / 3))},${turn(STORES, at)},${value.toFixed(2)}`),
    `Grand Total,,${takings.reduce((all, value) => all + value).toFixed(2)}`,
  ),
};

/** No day is above 12, so the file can't say which part is the month. */
export const BOOKINGS = {
  "/inbox/bookings.csv": lines(
    "Booking,Arrival,Room,Paid",
    ...times(24, (at) =>
      [
        `B${640 + at}`,
        `${two(1 + ((at * 5) % 12))}/${two(3 + (at % 3))}/2025`,
        turn(["Single", "Double"], at),
        amount(at, 90, 740).toFixed(2),
      ].join(","),
    ),
  ),
};

export const LEASE = {
  "/inbox/lease-note.md":
    "# Unit 4 lease\n\nRef. 88412/B, signed 3 March 2021.\n\nThe rent is £46,750 a year, and the deposit held is £11,687.50. The break fee is £8,200.\n",
};

/** A title, a subtotal under each department and a total, all as formulas. */
export const BUDGET = `
const book = new Workbook(), sheet = book.addWorksheet("FY25");
sheet.addRows([["Operating budget FY25"], [], ["Department", "Line", "Budget", "Actual"]]);
const departments = {
  Kitchen: [["Produce", 48200, 51377.4], ["Wages", 112500, 109842.15], ["Gas", 9400, 11206.83]],
  Bar: [["Stock", 36750, 34918.6], ["Wages", 58300, 60127.92], ["Licence", 2150, 2150]],
  House: [["Laundry", 7800, 8433.27], ["Wages", 74900, 73310.55], ["Flowers", 3100, 2764.1]],
};
const subtotals = [];
for (const [name, rows] of Object.entries(departments)) {
  const first = sheet.rowCount + 1;
  for (const row of rows) sheet.addRow([name, ...row]);
  const of = (column) => ({ formula: "SUM(" + column + first + ":" + column + (first + 2) + ")" });
  subtotals.push(sheet.addRow([name + " subtotal", null, of("C"), of("D")]).number);
}
const all = (column) => ({ formula: subtotals.map((row) => column + row).join("+") });
sheet.addRow(["Total", null, all("C"), all("D")]).font = { bold: true };
for (const column of sheet.columns) column.width = 22;
await book.xlsx.writeFile("/inbox/budget.xlsx");
await recalculate("/inbox/budget.xlsx");`;

/** One person's line was pasted twice. */
export const PAYROLL = `
const people = ["Abara", "Brandt", "Cheung", "Dufour", "Eze", "Farouk", "Gill", "Haddad", "Ito", "Jensen", "Kaur", "Lopez"];
const rows = people.map((name, at) => ({ "Staff no": "S" + (210 + at), Name: name, Site: ["Depot", "Office", "Yard"][at % 3], Gross: 2140.35 + ((at * at * 9173) % 190000) / 100 }));
await write("/inbox/payroll.xlsx", [...rows.slice(0, 8), rows[7], ...rows.slice(8)]);`;

export const PRODUCTS = `
await write("/inbox/products.xlsx", [
  ["Kettle", 1840, 55181.6, 33902.15, 49210.3], ["Toaster", 1322, 46256.78, 30117.4, 47980.12], ["Blender", 610, 42693.9, 24480.66, 35115.45],
  ["Scales", 2205, 28642.95, 13311.08, 26002.7], ["Grinder", 480, 19195.2, 12874.31, 12440.9], ["Whisk", 3011, 15024.89, 6120.75, 15530.05],
  ["Timer", 940, 7510.6, 3388.2, 6912.35],
].map(([Product, Units, Revenue, Cost, last]) => ({ Product, Units, Revenue, Cost, "Revenue last year": last })));`;
