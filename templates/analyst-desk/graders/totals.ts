import { decodeText } from "foundry-workbench";
import Papa from "papaparse";
import type { Truth } from "../case/index.js";
import { checkFigures, checkNoWrongTotal, regionFigures } from "./statements.js";

export async function gradeTotals(bytes: Uint8Array, { sales }: Truth): Promise<string[]> {
  const { data } = Papa.parse<string[]>(decodeText(bytes), { skipEmptyLines: "greedy" });
  const lines = data.map((cells) => cells.join("\t"));
  return [...checkFigures(lines, regionFigures(sales), "cent"), ...checkNoWrongTotal(lines, sales)];
}
