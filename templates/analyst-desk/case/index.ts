import { exportOf } from "./export.js";
import { reportOf } from "./report.js";
import { type Risks, risksFor } from "./risks.js";
import { type Sales, salesFor } from "./sales.js";

export interface Truth {
  sales: Sales;
  risks: Risks;
}

export type InputName = "annual-report.pdf" | "orders.csv";

export function truthFor(seed: number): Truth {
  return { sales: salesFor(seed), risks: risksFor(seed) };
}

/** The inputs are written from the truth, so the truth is never read back from a file. */
export async function inputFor(seed: number, name: InputName): Promise<Uint8Array> {
  return name === "orders.csv" ? exportOf(seed, salesFor(seed)) : reportOf(seed, risksFor(seed));
}
