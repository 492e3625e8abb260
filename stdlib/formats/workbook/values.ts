import type { Cell } from "../../spreadsheets/api.js";
import { DAY_MS, DAYS_TO_1904, END_SERIAL, LEAP_BUG_SERIAL } from "./serials.js";

/** Serial 0 of the 1900 system, for dates after its imaginary 29 February 1900. */
const EPOCH_MS = Date.UTC(1899, 11, 30);

/** What a number format makes of a number: a `time` has no day, and a `duration` runs past 24 hours. */
export type DateKind = "date" | "time" | "duration";

/** A wall-clock date or time. An offset from UTC, where the file gives one, is only in its text. */
export class DateValue {
  /** Days, in the 1900 system. */
  readonly serial: number;
  /** As scripts get it: `2024-01-05T00:00:00.000Z`, `2024-03-31T21:30:00-05:00`, or `10:30:00` with no day. */
  readonly text: string;

  constructor(serial: number, text: string) {
    this.serial = serial;
    this.text = text;
  }

  get hasDay(): boolean {
    return this.text[10] === "T";
  }

  /** Such as `-05:00`. */
  get offset(): string | undefined {
    return this.hasDay && !this.text.endsWith("Z") ? this.text.slice(-6) : undefined;
  }
}

/** `#N/A` and its kin, as distinct from text that spells one. */
export class ErrorValue {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Value = Cell | DateValue | ErrorValue;

/** The date whose wall-clock time is this UTC instant. */
export function dateAt(ms: number): DateValue {
  const days = (ms - EPOCH_MS) / DAY_MS;
  return new DateValue(days > 1 && days <= LEAP_BUG_SERIAL ? days - 1 : days, new Date(ms).toISOString());
}

/** The same wall-clock time, marked with an offset from UTC such as `-05:00`. */
export function withOffset(date: DateValue, offset: string | undefined): DateValue {
  if (offset === undefined || offset.endsWith("00:00") || !date.hasDay) return date;
  return new DateValue(date.serial, date.text.replace(/(\.000)?Z$/, offset));
}

/** A cell has no place for an offset, so it is kept as the last words of the format: `yyyy-mm-dd hh:mm"-05:00"`. */
export function offsetInFormat(format: string): string | undefined {
  return /([-+]\d\d:\d\d)$/.exec(format.replace(/["\\]/g, ""))?.[1];
}

/** The time or duration that `timeOf` would spell so: `07:30:00`, `26:30:00`, `-00:15:00`. */
export function timeFromText(text: string): DateValue | undefined {
  const [, minus, hours, minutes, seconds] = /^(-?)(\d{2,6}):([0-5]\d):([0-5]\d)$/.exec(text) ?? [];
  if (hours === undefined) return undefined;
  return timeOf(((minus ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds))) / 86_400);
}

/** An ISO date as files store it, with or without a time. */
export function dateFromIso(text: string): DateValue | undefined {
  if (!/^\d{4}-\d\d-\d\d/.test(text)) return undefined;
  const ms = Date.parse(/^.{10}[T ][\d:.]+$/.test(text) ? `${text.replace(" ", "T")}Z` : text);
  return Number.isNaN(ms) ? undefined : dateAt(ms);
}

export function timeOf(days: number): DateValue {
  const seconds = Math.round(Math.abs(days) * 86_400);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return new DateValue(days, (days < 0 ? "-" : "") + parts.map((part) => String(part).padStart(2, "0")).join(":"));
}

/** A stored number as its format shows it. One that is no date stays a number. */
export function dateFromSerial(stored: number, kind: DateKind, date1904: boolean): DateValue | number {
  if (!(Math.abs(stored) < END_SERIAL - (date1904 ? DAYS_TO_1904 : 0))) return stored;
  if (kind === "duration" || (kind === "time" && Math.abs(stored) < 1)) return timeOf(stored);
  if (stored < 0) return stored;
  const serial = date1904 ? stored + DAYS_TO_1904 : stored;
  const days = serial >= 1 && serial < LEAP_BUG_SERIAL ? serial + 1 : serial;
  return new DateValue(serial, new Date(EPOCH_MS + Math.round(days * DAY_MS)).toISOString());
}

export function serialOf(date: DateValue, date1904: boolean): number {
  return date1904 && date.hasDay ? date.serial - DAYS_TO_1904 : date.serial;
}

export function dateKindOf(format: string): DateKind | undefined {
  if (/\[(h+|m+|s+)]/i.test(format)) return "duration";
  const codes = format.replace(/"[^"]*"|[\\_*].|\[[^[\]]*]|general|AM\/PM/gi, "").split(";")[0] ?? "";
  if (/[dy]/i.test(codes)) return "date";
  if (/[hs]/i.test(codes)) return /mmm/i.test(codes) ? "date" : "time";
  return /m/i.test(codes) ? "date" : undefined;
}

export function toCell(value: Value | undefined): Cell {
  return typeof value === "object" && value !== null ? value.text : (value ?? null);
}

/** As a person would type it: a date at midnight has no time. */
export function textOf(value: Value | undefined): string {
  if (!(value instanceof DateValue)) return String(toCell(value) ?? "");
  return value.text.replace(/(T00:00:00)?\.000Z$|Z$/, "").replace("T", " ");
}

export function isBlank(value: Value | undefined): boolean {
  return value === undefined || value === null || (typeof value === "string" && value.trim() === "");
}
