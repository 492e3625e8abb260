import { CAREFUL as FIRST_CAREFUL } from "./first/careful.js";
import { SLIPS as FIRST_SLIPS } from "./first/slips.js";
import { CAREFUL as SECOND_CAREFUL } from "./second/careful.js";
import { SLIPS as SECOND_SLIPS } from "./second/slips.js";
import type { Trial } from "./trial.js";

/** Each set is scored apart, so that one which was written without sight of the checks can be told from the rest. */
export const SETS: Record<string, { slips: Trial[]; careful: Trial[] }> = {
  first: { slips: FIRST_SLIPS, careful: FIRST_CAREFUL },
  second: { slips: SECOND_SLIPS, careful: SECOND_CAREFUL },
};
