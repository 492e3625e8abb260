// The quarter's orders as they really were, and the figures that follow from them.
import { PRODUCTS, REGIONS } from "./company.js";
import { type Random, randomFor } from "./random.js";

export interface Order {
  id: string;
  /** Such as "2025-07-14". */
  date: string;
  region: string;
  customer: string;
  product: string;
  status: "Paid" | "Refund" | "Cancelled";
  /** Below zero for a refund. */
  cents: number;
}

export interface Sales {
  /** The export's rows, in which some orders come twice. */
  rows: Order[];
  /** The orders that are revenue, once each. */
  counted: Order[];
  /** What the usual slips would count instead. */
  slips: Array<{ cause: string; orders: Order[] }>;
}

const ROWS = 420;
const REPEATS_PER_REGION = 3;
const CANCELLED_PER_REGION = 4;
const REFUNDS_PER_REGION = 2;
const DAYS_IN_QUARTER = 92;
/** Figures may be rounded to three digits, which moves them by up to 0.5%. Twice that keeps any two apart. */
const LEAST_GAP = 0.011;
const CUSTOMERS = [
  "Aldermoor Water",
  "Brackwell Dairies",
  "Corvane Chemicals",
  "Dunmarsh Paper",
  "Elsworth Brewing",
  "Fenhollow Energy",
  "Garrowby Foods",
  "Hexley Glass",
  "Ivelet Mining",
  "Jessop, Kerr & Co",
];

export function revenue(orders: Order[]): number {
  return orders.reduce((sum, { cents }) => sum + cents, 0) / 100;
}

/** Largest first. */
export function revenueBy(orders: Order[], key: "region" | "customer" | "month"): Array<[string, number]> {
  const keyOf = (order: Order): string => (key === "month" ? order.date.slice(0, 7) : order[key]);
  return [...new Set(orders.map(keyOf))]
    .map((name): [string, number] => [name, revenue(orders.filter((order) => keyOf(order) === name))])
    .sort((a, b) => b[1] - a[1]);
}

export function salesFor(seed: number): Sales {
  const random = randomFor(seed, "sales");
  for (;;) {
    const sales = drawSales(random);
    if (isClearCut(sales)) return sales;
  }
}

function drawSales(random: Random): Sales {
  const orders = Array.from({ length: ROWS - REPEATS_PER_REGION * REGIONS.length }, () =>
    random.int(1, DAYS_IN_QUARTER),
  )
    .sort((a, b) => a - b)
    .map(
      (day, index): Order => ({
        id: `SO-${20_001 + index}`,
        date: new Date(Date.UTC(2025, 6, day)).toISOString().slice(0, 10),
        region: random.pick(REGIONS),
        customer: random.pick(CUSTOMERS),
        product: random.pick(PRODUCTS),
        status: "Paid",
        cents: random.int(40_000, 950_000),
      }),
    );
  const repeated = REGIONS.flatMap((region) => {
    const own = random.shuffled(orders.filter((order) => order.region === region));
    for (const order of own.splice(0, CANCELLED_PER_REGION)) order.status = "Cancelled";
    for (const order of own.splice(0, REFUNDS_PER_REGION))
      Object.assign(order, { status: "Refund", cents: -order.cents });
    return own.slice(0, REPEATS_PER_REGION);
  });
  const rows = [...orders];
  for (const order of repeated) rows.splice(rows.indexOf(order) + random.int(1, 30), 0, order);

  const stands = ({ status }: Order): boolean => status !== "Cancelled";
  const counted = orders.filter(stands);
  const slips = [
    { cause: "counts repeated rows twice", orders: rows.filter(stands) },
    { cause: "counts cancelled orders", orders },
    { cause: "counts repeated rows and cancelled orders", orders: rows },
    { cause: "leaves out the refunds", orders: counted.filter(({ cents }) => cents > 0) },
  ];
  return { rows, counted, slips };
}

/** No right figure can be taken for another, or for the result of a slip, once it is rounded. */
function isClearCut({ counted, slips }: Sales): boolean {
  const apart = (amount: number, other: number): boolean => Math.abs(other / amount - 1) > LEAST_GAP;
  const groups = [
    revenueBy(counted, "region"),
    revenueBy(counted, "month"),
    revenueBy(counted, "customer").slice(0, 2),
  ];
  return (
    groups.every((group) => group.every(([, amount], at) => at === 0 || apart(amount, group[at - 1]?.[1] ?? 0))) &&
    slips.every(({ orders }) => apart(revenue(counted), revenue(orders)))
  );
}
