/** Text that spells a number. The two readings differ for `1,234`, and one is missing for `1,5` or `1.5`. */
export interface NumberText {
  /** Its value if the decimal mark is a point, and if it is a comma. */
  point: number | undefined;
  comma: number | undefined;
  /** A currency's sign or code, or `%`. */
  unit: string;
}

const CURRENCY =
  "[A-Z]{0,2}\\p{Sc}|USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|NZD|INR|BRL|MXN|SEK|NOK|DKK|PLN|ZAR|SGD|HKD|KRW|kr\\.?|zł|Kč|Rs\\.?";
const DRESSED = new RegExp(
  `^([-+(]?)(?:(${CURRENCY})\\s*)?([-+(]?)([\\d.,][\\d.,'’\\s]*?(?:[eE][-+]?\\d{1,3})?)(\\)?)\\s*(${CURRENCY}|%)?([-)]?)$`,
  "u",
);
const WITH_POINT =
  /^(?=\.?\d)(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[,'’\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})?(?:\.\d+)?(?:e.+)?$/i;
const WITH_COMMA = /^(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,\d+)?(?:e.+)?$/i;
const IP_ADDRESS = /^[12]?\d?\d(\.[012]\d\d){3}$/;
const MAX_LENGTH = 40;
const SIGNS: Readonly<Record<string, number>> = { "": 1, "+": 1, "-": -1, "()": -1 };
const SAME_CURRENCY: Readonly<Record<string, string>> = { USD: "$", US$: "$", EUR: "€", GBP: "£", JPY: "¥", INR: "₹" };

/** Digits that a number would change: a leading zero, more than Excel's 15, a phone number, a code like `12E3`. */
export function isIdentifier(text: string): boolean {
  return /^(0\d+|\d{16,}|\+\d[\d ]{7,}|\d+[eE]\d+)$/.test(text);
}

/** Whether a column's name says that its digits are labels. */
export function namesIdentifiers(header: string): boolean {
  const words = header.replace(/([a-z])([A-Z])/g, "$1 $2").replaceAll("_", " ");
  return /\b(id|code|zip|postcode|phone|tel|fax|sku|ref|reference|account|isbn|ean|version|year)\b|(\bno\.?|number|#)$/i.test(
    words,
  );
}

/** East Asian keyboards type `１２．５`. */
export function narrowed(text: string): string {
  if (!/[\uff01-\uffe5]/.test(text)) return text;
  return text.replace(/[\uff01-\uff5e\uffe5]+/g, (wide) => wide.normalize("NFKC"));
}

/** `text` must be trimmed. */
export function parseNumber(text: string): NumberText | undefined {
  if (/^-?(0|[1-9]\d{0,14})$/.test(text)) return { point: Number(text), comma: Number(text), unit: "" };
  // Only three digits after a point could be thousands.
  if (/^-?(0|[1-9]\d{0,14})\.(\d\d?|\d{4,17})$/.test(text)) return { point: Number(text), comma: undefined, unit: "" };
  // No currency has three small letters, so most words are told at once.
  const match =
    text.length <= MAX_LENGTH && !/[a-z]{3}/.test(text) && DRESSED.exec(narrowed(text).replace(/[−–]/, "-"));
  if (!match || isIdentifier(text) || IP_ADDRESS.test(text)) return undefined;
  const [, outer = "", before, inner = "", digits = "", close = "", after, last = ""] = match;
  const sign = SIGNS[outer + inner + close + last];
  if (sign === undefined || (before && after) || /^\d{16,}$/.test(digits)) return undefined;
  const unit = before ?? after ?? "";
  const signed = (plain: string): number | undefined => {
    const value = sign * Number(unit === "%" ? `${plain}e-2` : plain);
    return Number.isFinite(value) ? value : undefined;
  };
  const point = WITH_POINT.test(digits) ? signed(digits.replace(/[,'’\s]/g, "")) : undefined;
  const comma = WITH_COMMA.test(digits) ? signed(digits.replace(/[.'’\s]/g, "").replace(",", ".")) : undefined;
  return point === undefined && comma === undefined ? undefined : { point, comma, unit: SAME_CURRENCY[unit] ?? unit };
}
