export const ENGLISH_MONTHS: readonly string[] =
  "january february march april may june july august september october november december".split(" ");
/** Croatian is left out: its "listopad" is October, and the Polish and Czech one November. */
const LANGUAGES = "de de-AT fr es it pt nl sv da nb fi pl cs sk sl hu ro el tr ru uk bg ca".split(" ");
/** Abbreviations that Excel writes and `Intl` doesn't. */
const EXCEL_NAMES: ReadonlyArray<[string, number]> = [["mrz", 3]];

const known = new Map(EXCEL_NAMES);
/** A language takes milliseconds to load, so each waits until a name is met that those before it lack. */
const unloaded = [...LANGUAGES];

function folded(name: string): string {
  return name
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f.]/g, "");
}

function load(language: string): void {
  for (const month of ["long", "short"] as const) {
    // Beside a day, many languages decline the name.
    for (const day of [undefined, "numeric"] as const) {
      const format = new Intl.DateTimeFormat(language, { month, day, timeZone: "UTC" });
      for (let index = 0; index < 12; index++) {
        const part = format.formatToParts(Date.UTC(2024, index, 15)).find(({ type }) => type === "month");
        const name = folded(part?.value ?? "").replace(/^(de |d’)/, "");
        if (!known.has(name)) known.set(name, index + 1);
      }
    }
  }
}

/** From 1, or 0 if no month is called so in the common European languages. */
export function monthNamed(name: string): number {
  const wanted = folded(name);
  const english = ENGLISH_MONTHS.findIndex((month) => month.startsWith(wanted)) + 1;
  if (english > 0) return english;
  while (!known.has(wanted) && unloaded.length > 0) load(unloaded.shift() as string);
  return known.get(wanted) ?? 0;
}
