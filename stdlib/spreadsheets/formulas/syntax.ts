import { mapTokens } from "./tokens.js";

/** The formula with each text, reference and list reduced to `x`, and each call to its bracket. */
function outlineOf(formula: string): string {
  const reduced = mapTokens(formula, ({ isCall }) => (isCall ? "x(" : "x"));
  return reduced.replace(/"(?:[^"]|"")*"|\{(?:"[^"]*"|[^}"])*}/g, "x");
}

/** Why Excel would call a file with this formula damaged. The engine would pass over these and give a wrong value. */
export function syntaxFault(formula: string): string | undefined {
  const outline = outlineOf(formula);
  if (outline.includes('"')) return "a quote is never closed";
  if (outline.includes(";")) return "arguments must be separated by commas, not semicolons";
  let depth = 0;
  for (const character of outline) {
    if (character === "(") depth++;
    else if (character === ")" && --depth < 0) break;
    else if (character === "," && depth === 0) return "it has a comma outside any brackets";
  }
  return depth === 0 ? undefined : "its brackets don't match";
}

/** A space between two ranges means the cells that they share. The engine reads only the first. */
export function intersects(formula: string): boolean {
  return /\s/.test(formula) && /[x)\d]\s+[x(\d]/.test(outlineOf(formula));
}
