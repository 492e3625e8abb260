import { CAREFUL } from "./first/careful.js";
import { SLIPS } from "./first/slips.js";
import type { Trial } from "./trial.js";

/** Each set is scored apart, so that one which was written without sight of the checks can be told from the rest. */
export const SETS: Record<string, { slips: Trial[]; careful: Trial[] }> = {
  first: { slips: SLIPS, careful: CAREFUL },
};
