// A workbook stores a date as a serial: a count of days in the 1900 system or, in some files, the 1904 system.

export const DAY_MS = 86_400_000;
/** The 1900 system has a 29 February 1900, which never was. */
export const LEAP_BUG_SERIAL = 60;
/** 1 January 10000, in the 1900 system. */
export const END_SERIAL = 2_958_466;
/** From the start of one system to that of the other. */
export const DAYS_TO_1904 = 1462;
