/** A number as a person would type it: 0.1 + 0.2 is 0.3. Text stays as it is. */
export function numberText(value: number | string): string {
  return `${typeof value === "string" || Number.isInteger(value) ? value : Number(value.toPrecision(15))}`;
}
