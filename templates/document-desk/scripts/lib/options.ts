import type { SourceOptions } from "env:spreadsheets";

/** What older programs save text in, with the names that a person is offered. */
export const ENCODINGS = {
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1254": "Turkish",
  "windows-1257": "Baltic",
  macintosh: "older Mac",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  shift_jis: "Japanese",
  gbk: "Simplified Chinese",
  big5: "Traditional Chinese",
  "euc-kr": "Korean",
};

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
  /** Of money in and money out, the rows to add up, or "" for all. */
  part?: string;
  /** For a first row such as "Item, 2026". */
  firstRow?: "heading" | "record";
  /** For rows that repeat an earlier one. */
  repeats?: "count" | "drop";
  /** For a row that could be a total or a record. */
  doubtful?: "count" | "drop";
  /** For rows with no group, under one that has its name. */
  blanks?: "fill" | "keep";
}

export interface Wishes extends Options {
  /** The person's words, which may mention columns or a sheet. */
  request?: string;
  /** What they want a brief on, where that names no file. It must then be a column or a sheet. */
  subject?: string;
  /** How the last brief on this file was made, which holds unless something else is asked for. */
  last?: Options;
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
