import declaration from "./api.d.ts?raw";

/** A module's types with `Chart` written out in place of its import, which the model could not follow. */
export function withChartType(types: string): string {
  return `${declaration}\n${types.replace(/^import type \{ Chart \}.*\n+/, "")}`;
}
