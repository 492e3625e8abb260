// Lengths are worked in points, and each format stores them in a unit of its own.

export const POINTS_PER_INCH = 72;
/** A screen's pixel, of which an inch has 96. */
export const POINTS_PER_PIXEL = 0.75;
/** The unit of drawings and slides. */
export const EMU_PER_POINT = 12_700;
/** The unit of Word's pages and tables. */
export const TWIPS_PER_POINT = 20;
