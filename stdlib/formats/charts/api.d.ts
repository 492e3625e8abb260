export interface Chart {
  type: "bar" | "line" | "area" | "pie" | "scatter";
  /** One series gets no legend, so say what it measures here or in a heading. */
  title?: string;
  /** The categories, or a scatter chart's x values. */
  labels: Array<string | number>;
  /** One value for each label; null is a gap. `color` is like "#2b6cb0". A pie has one series. */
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
