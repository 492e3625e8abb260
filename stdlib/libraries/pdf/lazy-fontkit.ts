/** fontkit is large, and only needed for fonts other than the standard ones. */
export const fontkit = {
  create: (...args: unknown[]): unknown => require("workbench-fontkit").create(...args),
};
