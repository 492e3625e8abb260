import Papa from "papaparse";
import { COMPANY, dollars } from "./company.js";
import { randomFor } from "./random.js";
import { type Order, revenue, type Sales } from "./sales.js";

const MONTHS = ["Jul", "Aug", "Sep"];

/** The orders as a billing system and a few people left them: a CSV with a title, mixed spellings, a total and notes. */
export function exportOf(seed: number, { rows }: Sales): Uint8Array {
  const random = randomFor(seed, "export");
  /** Most cells get the first form. */
  const oneOf = (usual: string, ...others: string[]): string => (random.int(1, 10) <= 7 ? usual : random.pick(others));
  const cellsOf = ({ id, date, region, customer, product, status, cents }: Order): string[] => {
    const [year, month, day] = date.split("-");
    const [plain, signed] = [(Math.abs(cents) / 100).toFixed(2), dollars(Math.abs(cents) / 100)];
    return [
      id,
      oneOf(date, `${month}/${day}/${year}`, `${Number(day)} ${MONTHS[Number(month) - 7]} ${year}`),
      oneOf(region, region.toUpperCase(), region.toLowerCase(), `${region} `, ` ${region}`),
      oneOf(customer, customer.toUpperCase(), `${customer} `),
      product,
      oneOf(status, status.toLowerCase(), status.toUpperCase()),
      cents < 0 ? random.pick([`-${plain}`, `(${signed})`]) : oneOf(plain, signed, signed.slice(1)),
    ];
  };
  // An order that comes twice is written the same way both times.
  const written = new Map(rows.map((order) => [order, cellsOf(order)]));
  const table = [
    [`${COMPANY}: orders from 1 July to 30 September 2025`],
    [],
    ["Order ID", "Date", "Region", "Customer", "Product", "Status", "Amount"],
    ...rows.map((order) => written.get(order) ?? []),
    ["Total", "", "", "", "", "", dollars(revenue(rows))],
    [],
    ["Note: cancelled orders are listed but are not revenue. Refunds reduce revenue."],
    ["Note: amounts are in US dollars. Dates with slashes are month/day/year."],
  ];
  return Buffer.from(`${Papa.unparse(table)}\r\n`);
}
