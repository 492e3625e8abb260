import type { SourceOptions } from "env:spreadsheets";

/** What a person can decide about a brief. */
export interface Options extends Pick<SourceOptions, "encoding" | "decimal" | "dateOrder"> {
  input?: string;
  sheet?: string;
  /** Of several on a sheet, from 1. */
  table?: number;
  /** The column to add up, or "" to count rows. */
  amount?: string;
  /** The column to group by, or "month", "quarter" or "year". */
  by?: string;
  /** Of several currencies, the one to add up, or "" if the amounts are all in one. */
  currency?: string;
  /** For rows that repeat an earlier one. */
  repeats?: "count" | "drop";
  /** For a row that could be a total or a record. */
  doubtful?: "count" | "drop";
}

export interface Choice {
  label: string;
  options: Options;
}

/** Stops a brief: why, in words for the person, and the answers that would let it go on. */
export class Question extends Error {
  constructor(
    message: string,
    readonly choices: Choice[] = [],
  ) {
    super(message);
  }
}
