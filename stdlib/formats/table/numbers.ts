/** Text that spells a number. The two readings differ for `1,234`, and one is missing for `1,5` or `1.5`. */
export interface NumberText {
  /** Its value if the decimal mark is a point, and if it is a comma. */
  point: number | undefined;
  comma: number | undefined;
  /** A currency's sign or code, a unit of measure, or `%`. */
  unit: string;
}

/** Not every ISO code, since `TOP 10` and `ALL 5` are no amounts. */
const CURRENCY = [
  "[A-Z]{0,2}\\p{Sc}|USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|NZD|INR|BRL|MXN|SEK|NOK|DKK|PLN|ZAR|SGD|HKD|KRW|CZK|HUF|RON|TRY|RUB",
  "AED|SAR|ILS|THB|IDR|NGN|KES|UAH|BGN|RSD|ISK|MYR|TWD|VND|PKR|BDT|LKR|EGP|QAR|KWD|CLP|KZT|GHS|XOF|XAF|RMB",
  "[kK]r\\.?|S?Fr\\.|zł|Kč|Ft|lei|R[sp]\\.?|(?<!^)(?:TL|Euro|đ)|(?:руб|грн|лв|дин)\\.?|р\\.|ر\\.س\\.?|د\\.إ\\.?|บาท|円|元|원",
].join("|");
/** A bare `m` or `k` right after the digits is not here, since it may mean millions or thousands. */
const MEASURE = "[kmµ]?g|[kcm]m|(?<= )[mshtlLVW]|m[lLs²³]|lbs?|oz|min|hrs?|pcs|[kMG]?Hz|[kM]Wh?|[kKMGT]B|°[CF]";
const DRESSED = new RegExp(
  `^([-+(]?)(?:(${CURRENCY})\\s*)?([-+(]?)([\\d.,][\\d.,'’\\s]*?(?:[eE][-+]?\\d{1,3})?)(\\)?)\\s*(${CURRENCY}|${MEASURE}|%)?([-)]?)$`,
  "u",
);
const WITH_POINT =
  /^(?=\.?\d)(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[,'’\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})?(?:\.\d+)?(?:e.+)?$/i;
const WITH_COMMA = /^(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,\d+)?(?:e.+)?$/i;
/** `200,-` is a whole amount in German and the Nordic languages, `200.–` in Switzerland and `200:-` in Sweden. */
const DASH_FOR_CENTS = /(?<=\d)(?:([.,])|:)[-—]{1,2}(?!\d)/;
const IP_ADDRESS = /^[12]?\d?\d(\.[012]\d\d){3}$/;
const ONLY_CURRENCY = new RegExp(`^(?:${CURRENCY})$`, "u");
const CODE_NAME =
  /\b(id|code|c[oó]digo|codice|ko[dt]e?|zip|postcode|plz|phone|tel|fax|sku|ref|reference|account|acct|konto|compte|cuenta|isbn|ean|version|wbs|clause|section)\b|(\bno\.?|nr\.?|number|nummer|konto|#)$/i;
/** "Account balance" and "Sales per SKU" are amounts. */
const MEASURE_NAME =
  /\b(per|by|of|total|sum|average|avg|count|amount|balance|value|price|costs?|fees?|bill|sales|revenue|rate|size|length|area|coverage|saldo|solde)\b/i;
const MAX_LENGTH = 40;
const SIGNS: Readonly<Record<string, number>> = { "": 1, "+": 1, "-": -1, "()": -1 };
const SAME_CURRENCY: Readonly<Record<string, string>> = {
  USD: "$",
  Euro: "€",
  TL: "₺",
  TRY: "₺",
  US$: "$",
  EUR: "€",
  GBP: "£",
  JPY: "¥",
  INR: "₹",
};

/** Digits that a number would change: a leading zero, more than Excel's 15, a phone number, a code like `12E3`. */
export function isDigitCode(text: string): boolean {
  return /^(0\d+|\d{16,}|\+\d[\d ]{7,}|\d+[eE]\d+)$/.test(narrowed(text));
}

function wordsOf(header: string): string {
  return header.replace(/([a-z])([A-Z])/g, "$1 $2").replaceAll("_", " ");
}

/** Whether a column's name says that it holds codes, whose every digit counts: `4000.10` is not `4000.1`. */
export function namesCodes(header: string): boolean {
  return CODE_NAME.test(wordsOf(header)) && !namesMeasure(header);
}

export function namesMeasure(header: string): boolean {
  return MEASURE_NAME.test(wordsOf(header));
}

/** Whether a column's name says that its digits are labels, and not amounts. */
export function namesIdentifiers(header: string): boolean {
  return namesCodes(header) || /^((fiscal|tax|model) )?year$/i.test(wordsOf(header));
}

/** One spelling for each currency: `EUR` is `€`. */
export function currencyNamed(text: string): string | undefined {
  return ONLY_CURRENCY.test(text) ? (SAME_CURRENCY[text] ?? text) : undefined;
}

/** With ASCII's digits and signs: East Asian keyboards type `１２．５`, and Arabic ones `١٢٫٥`, with marks of direction. */
export function narrowed(text: string): string {
  if (!/[\u061c-\uffe5]/.test(text)) return text;
  return text
    .replace(/\p{Bidi_C}/gu, "")
    .replace(/[\uff01-\uff5e\uffe5]+/g, (wide) => wide.normalize("NFKC"))
    .replace(/[٠-٩۰-۹๐-๙]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace(/[०-९০-৯]/g, (digit) => String((digit.charCodeAt(0) % 16) - 6))
    .replace(/[٪٫٬]/g, (sign) => "%.'".charAt("٪٫٬".indexOf(sign)));
}

/** `text` must be trimmed. */
export function parseNumber(text: string): NumberText | undefined {
  if (/^-?(0|[1-9]\d{0,14})$/.test(text)) return { point: Number(text), comma: Number(text), unit: "" };
  // Only three digits after a point could be thousands.
  if (/^-?(0|[1-9]\d{0,14})\.(\d\d?|\d{4,17})$/.test(text)) return { point: Number(text), comma: undefined, unit: "" };
  // No currency or unit has four small letters, so most words are told at once.
  if (text.length > MAX_LENGTH || /[a-z]{4}|^[A-Z][a-z]{2}/.test(text)) return undefined;
  // Japanese accounts mark a loss with a triangle, and Turkish puts the percent sign first.
  const dashed = narrowed(text)
    .replace(/[−–]|^△\s*/g, "-")
    .replace(/^(-?)%\s?([\d.,]+)$/, "$1$2%");
  const match = DRESSED.exec(dashed.replace(DASH_FOR_CENTS, (_, mark = ",") => `${mark}00`));
  if (!match || isDigitCode(text) || IP_ADDRESS.test(text)) return undefined;
  const [, outer = "", before, inner = "", digits = "", close = "", after, last = ""] = match;
  const sign = SIGNS[outer + inner + close + last];
  if (sign === undefined || (before && after) || /^(\d{16,}|(?=.{17})\d{4,},\d+)$/.test(digits)) return undefined;
  const unit = before ?? after ?? "";
  const signed = (plain: string): number | undefined => {
    const value = sign * Number(unit === "%" ? `${plain}e-2` : plain);
    return Number.isFinite(value) ? value : undefined;
  };
  const point = WITH_POINT.test(digits) ? signed(digits.replace(/[,'’\s]/g, "")) : undefined;
  const comma = WITH_COMMA.test(digits) ? signed(digits.replace(/[.'’\s]/g, "").replace(",", ".")) : undefined;
  return point === undefined && comma === undefined ? undefined : { point, comma, unit: SAME_CURRENCY[unit] ?? unit };
}
