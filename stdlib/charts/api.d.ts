export interface Chart {
  type: "bar" | "line" | "area" | "pie" | "scatter";
  title?: string;
  /** The categories, or a scatter chart's x values. */
  labels: Array<string | number>;
  /** One value for each label; null is a gap. A pie has one series. `color` is like "#2b6cb0". */
  series: Array<{ name: string; values: Array<number | null>; color?: string }>;
  /** For bars and areas. */
  stacked?: boolean;
  /** For bars. By default they lie sideways when their labels are long. */
  horizontal?: boolean;
  /** The titles of the labels' axis and the values' axis. */
  labelTitle?: string;
  valueTitle?: string;
  /** Written around each value, such as "$" or "%". Values are not rescaled: give 12.5 for 12.5%. */
  prefix?: string;
  suffix?: string;
}

/**
 * Draws a chart to a `.png` or `.svg` file, and returns that path. Its size is 720 by 432 unless given, or taller for
 * many sideways bars. A PNG has twice as many pixels each way.
 */
export function chart(output: string, spec: Chart & { width?: number; height?: number }): Promise<string>;
