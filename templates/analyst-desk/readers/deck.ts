import type { Element } from "@xmldom/xmldom";
import { all, linesOf, openPackage } from "./office.js";

export interface Slide {
  /** Its text, then its charts' data. Speaker notes are not on show, so they are left out. */
  lines: string[];
  charts: number;
  pictures: number;
}

/** The slides that are shown, in order. */
export async function readDeck(bytes: Uint8Array): Promise<Slide[]> {
  const deck = await openPackage(bytes, "presentation");
  const ids = all(all(deck.root, "sldIdLst")[0], "sldId");
  const slides = await Promise.all(ids.map((id) => deck.follow(id)));
  return Promise.all(
    slides
      .filter(({ root }) => !["0", "false"].includes(root.getAttribute("show") ?? ""))
      .map(async ({ root, follow }) => {
        const charts = await Promise.all(all(root, "chart").map(follow));
        const data = charts.flatMap((chart) => all(chart.root, "ser").flatMap(pointsOf));
        return { lines: [...linesOf(root), ...data], charts: charts.length, pictures: all(root, "pic").length };
      }),
  );
}

function pointsOf(series: Element): string[] {
  const cached = (name: string): Array<string | null> => all(all(series, name)[0], "v").map((v) => v.textContent);
  const values = cached("val");
  return cached("cat").map((label, index) => `${label}\t${values[index] ?? ""}`);
}
