// A picture is Word's name for the format in a field's `\#` or `\@` switch, such as "£#,##0.00" or "d MMMM yyyy".

const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)[\d.]*(?:Z|[+-][\d:]+)?)?$/;
const DATE_PIECE = /'([^']*)'|am\/pm|AM\/PM|[dD]{1,4}|M{1,4}|[yY]{4}|[yY]{2}|H{1,2}|h{1,2}|m{1,2}|[sS]{1,2}/g;

/** Text that is no plain number was formatted by the caller, and stays. */
export function inNumberPicture(text: string, picture: string): string {
  if (!/^-?\d+(\.\d+)?$/.test(text) || Math.abs(Number(text)) > Number.MAX_SAFE_INTEGER) return text;
  const [value, [plain = "", negative, zero]] = [Number(text), picture.split(";")];
  const chosen = (value < 0 ? negative : value === 0 ? zero : undefined) ?? plain;
  const shown = chosen.replace(/[,.]?[#0](?:[#0,. ]*[#0])?/, (digits) => {
    const marks = digits.match(/[^#0]/g) ?? [];
    const isGrouping =
      marks.at(-1) === " " || (new Set(marks).size === 1 && /^,|[#0],[#0]{3}$|#\.##[#0]$/.test(digits));
    const point = isGrouping ? undefined : marks.pop();
    const [whole = "", decimals = ""] = point ? digits.split(point) : [digits];
    return Math.abs(value)
      .toLocaleString("en-US", {
        minimumIntegerDigits: Math.max(whole.replace(/[^0]/g, "").length, 1),
        minimumFractionDigits: decimals.lastIndexOf("0") + 1,
        maximumFractionDigits: decimals.length,
      })
      .replace(/[,.]/g, (mark) => (mark === "." ? point : marks[0]) ?? "");
  });
  return (value < 0 && negative === undefined ? "-" : "") + shown.replaceAll("'", "");
}

/** Text that is no ISO date stays. Months and days are named in `language`. */
export function inDatePicture(text: string, picture: string, language: string): string {
  const [, day, time = "00:00"] = ISO_DATE.exec(text) ?? [];
  const date = new Date(`${day}T${time}Z`);
  if (Number.isNaN(date.getTime()) || !date.toISOString().startsWith(`${day}`)) return text;
  const locale = /^[a-z]{2,3}(-[A-Z]{2})?$/.test(language) ? language : "en";
  const hours = date.getUTCHours();
  const numbers: Record<string, number> = {
    d: date.getUTCDate(),
    M: date.getUTCMonth() + 1,
    y: date.getUTCFullYear(),
    H: hours,
    h: hours % 12 || 12,
    m: date.getUTCMinutes(),
    s: date.getUTCSeconds(),
  };
  return picture.replace(DATE_PIECE, (piece, quoted?: string) => {
    if (quoted !== undefined) return quoted;
    if (piece.includes("/")) return piece.split("/")[Number(hours >= 12)] as string;
    const [letter, { length }] = [piece.charAt(0).replace(/[DYS]/, (each) => each.toLowerCase()), piece];
    if (letter === "y") return `${numbers.y}`.slice(-length);
    if (length < 3) return `${numbers[letter]}`.padStart(length, "0");
    const type = letter === "M" ? "month" : "weekday";
    // With the day, since some languages decline the month after it.
    const format = new Intl.DateTimeFormat(locale, {
      day: "numeric",
      [type]: length > 3 ? "long" : "short",
      timeZone: "UTC",
      calendar: "gregory",
    });
    return format.formatToParts(date).find((part) => part.type === type)?.value ?? "";
  });
}
