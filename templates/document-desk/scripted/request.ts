// What the scripted model understands of a message.
import { posix } from "node:path";
import type { Upload } from "../inbox.js";
import { isFiller, meant, mentioned } from "../scripts/lib/names.js";
import type { Options } from "../scripts/lib/options.js";

const KEYS = "sheet|amount|by|encoding|decimal|date[ -]?order|currency";
/** `by=Sales Rep`, `sheet="Q3, final"` and `{ decimal: "," }`. A bare value runs to the next option or clause. */
const OPTION = new RegExp(
  `\\b(${KEYS})"?\\s*[=:]\\s*(?:["'“](.*?)["'”](?!\\w)|(\\S.*?)(?=[,;.!?]?\\s+(?:and\\s+)?(?:${KEYS})\\s*[=:]|[,;.!?](?:\\s|$)|\\s*}|$))`,
  "gim",
);
const PHRASE = String.raw`\s+(?:the\s+)?["“']?([^,;.!?"”\n]+)`;
const GROUPING = new RegExp(String.raw`\b(?:by|per|for each|nach|par|por(?! favor))${PHRASE}`, "i");
const SHEET = new RegExp(String.raw`\b(?:the|from|on|use) (?:sheet|tab)${PHRASE}`, "i");
const SUBJECT = new RegExp(String.raw`\b(on|of|from|about|for|use|summari[sz]e)${PHRASE}`, "i");
const FILE_NAME = /[^\s"“'(]+\.(?:xls[xmb]?|ods|[ct]sv|txt|pdf|docx?|pptx?|json|zip)\b/i;

export interface Request {
  options: Options;
  /** The message without its options and file names. */
  words: string;
  /** The uploads that it names, newest first. Several are uploads of one name, or a doubt about which is meant. */
  named: Upload[];
  /** A file name that no upload has. */
  unknown?: string | undefined;
  /** What it is about, if that may be a file which isn't there. */
  subject?: string | undefined;
}

export function requestIn(message: string, uploads: Upload[]): Request {
  const { named, rest } = fullNamesIn(message.normalize(), uploads);
  const options: Record<string, string | undefined> = {};
  const words = rest.replace(OPTION, (_, key: string, quoted?: string, bare?: string) => {
    Object.assign(options, optionOf(key.toLowerCase(), (quoted ?? bare ?? "").trim()));
    return ",";
  });
  options.decimal ??= optionOf("decimal", /\bdecimal (comma|point)/i.exec(words)?.[1] ?? "").decimal;
  options.by ??= GROUPING.exec(words)?.[1]?.trim();
  options.sheet ??= SHEET.exec(words)?.[1]?.replace(GROUPING, "").trim() || undefined;
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const request = { options: given, words, named, unknown: FILE_NAME.exec(words)?.[0] };
  if (named.length > 0) return request;

  // Without its ending, a name counts only where it can't be the grouping or the word "brief".
  const plain = words.replace(SHEET, ",").replace(/\b(?:by|per)\s+\S+/i, ",");
  const subject = subjectOf(plain);
  const stems = [...new Set(uploads.flatMap(namesOf).map(stemOf))];
  const telling = stems.filter((stem) => !isFiller(stem));
  const whole = subject && meant(subject, stems);
  // "sales q4" is not sales.csv.
  const found = whole ? [whole] : /\d/.test(subject) ? [] : mentioned(plain, telling);
  const isNamed = (upload: Upload): boolean => namesOf(upload).some((name) => found.includes(stemOf(name)));
  return { ...request, named: uploads.filter(isNamed), subject: found.length > 0 ? undefined : subject || undefined };
}

/** What follows "a brief on", unless it only points at a table, as "this one" does, or says who it is for. */
function subjectOf(words: string): string {
  const [, lead = "", phrase = ""] = SUBJECT.exec(words) ?? [];
  const [about = ""] = phrase.split(/\s(?:for|with|as|in|into|to|and|so|that)\s/i);
  if (/^(this|these|that|it)\b/i.test(about) || (/for/i.test(lead) && !/\d/.test(about))) return "";
  return about
    .split(/\s+/)
    .filter((word) => !isFiller(word))
    .join(" ");
}

const stemOf = (name: string): string => posix.parse(name).name;
const namesOf = ({ name, path }: Upload): string[] => [name, posix.basename(path)];

/** Finds names with their endings, the longest first, however their words are joined. A path means just that file. */
function fullNamesIn(message: string, uploads: Upload[]): { named: Upload[]; rest: string } {
  const named = new Set<Upload>();
  let rest = message;
  const names = uploads.flatMap((upload) => [upload.path, ...namesOf(upload)]);
  for (const name of [...new Set(names)].sort((a, b) => b.length - a.length)) {
    const pattern = name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replace(/[-_ ]+/g, "[-_ ]*");
    const without = rest.replace(new RegExp(`(?<![-_.\\p{sc=Latin}\\p{N}])${pattern}(?![a-z\\d])`, "giu"), ",");
    if (without === rest) continue;
    rest = without;
    const isIt = (each: string): boolean => each.toLowerCase() === name.toLowerCase();
    for (const upload of uploads) if (upload.path === name || namesOf(upload).some(isIt)) named.add(upload);
  }
  return { named: uploads.filter((upload) => named.has(upload)), rest };
}

/** A value that means nothing is left out, so that the question is asked. */
function optionOf(key: string, value: string): Record<string, string | undefined> {
  if (key === "decimal")
    return { decimal: /^(,|comma)/i.test(value) ? "," : /^(\.|point|dot)/i.test(value) ? "." : undefined };
  if (key.startsWith("date")) return { dateOrder: /^d/i.test(value) ? "dmy" : /^m/i.test(value) ? "mdy" : undefined };
  return { [key]: key === "encoding" ? value.split(" ")[0] : value };
}
