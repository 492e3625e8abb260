/** A chart in a few words, for those who can't see it. */
export function chartDescription({
  type,
  title,
  series,
}: {
  type: string;
  title?: string | undefined;
  series: Array<{ name: string }>;
}): string {
  return `${type} chart: ${title || series.map(({ name }) => name).join(", ")}`;
}
