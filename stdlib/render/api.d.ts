/** Draws pages as `<outDir>/<name>-p<n>.png`, to look at or to use as pictures. */
export function render(
  input: string,
  outDir: string,
  options?: {
    /** Counted from 1: `[1]` by default, or such as `[2, 5]`, "1-3" or "all". */
    pages?: number[] | number | string;
    /** Only this sheet of an xlsx file, by name or by number from 1. `pages` then count within it. */
    sheet?: string | number;
    /** Pixels to the point, 1.5 by default. A photo or scan is never enlarged. */
    scale?: number;
    maxWidth?: number;
  },
): Promise<{
  pages: Array<{
    path: string;
    page: number;
    width: number;
    height: number;
    bytes: number;
    /** What a workbook's page shows, such as "Sales" and "A1:H50". */
    sheet?: string;
    range?: string;
  }>;
  format: "pdf" | "office" | "image";
  totalPages: number;
  sheets?: Array<{ name: string; firstPage: number; pages: number }>;
  note?: string;
}>;
