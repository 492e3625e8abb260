import { ANALYSE, QUOTE_LINE } from "./analyse.js";
import { type ParseJob, performApart } from "./bounded.js";
import { OUTLINE } from "./outline.js";
import type { Apart } from "./types.js";

const JOBS = new Map<string, ParseJob<unknown, unknown>>([ANALYSE, QUOTE_LINE, OUTLINE].map((job) => [job.name, job]));

export const perform: Apart = (name, source, input) =>
  performApart(JOBS.get(name) as ParseJob<unknown, unknown>, source, input);
