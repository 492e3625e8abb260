/** Draws pages as `<outDir>/<name>-p<n>.png`, to look at or to use as pictures. */
export function render(
  input: string,
  outDir: string,
  options?: {
    /** Counted from 1: `[1]` by default, or such as `[2, 5]`, "1-3" or "all". */
    pages?: number[] | number | string;
    /** Pixels to the point, 1.5 by default. A photo or scan is never enlarged. */
    scale?: number;
    maxWidth?: number;
  },
): Promise<{
  pages: Array<{ path: string; page: number; width: number; height: number; bytes: number }>;
  format: "pdf" | "office" | "image";
  totalPages: number;
  /** Set when the pages are only a sketch of the real ones. */
  approximate?: boolean;
  note?: string;
}>;
