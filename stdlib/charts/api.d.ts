import type { Chart } from "../formats/charts/api.js";

/**
 * Draws a chart to a `.png` or `.svg` file, and returns that path. Its size is 720 by 432 unless given, or taller for
 * many sideways bars. A PNG has twice as many pixels each way.
 */
export function chart(output: string, spec: Chart & { width?: number; height?: number }): Promise<string>;
