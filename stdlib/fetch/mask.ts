import { pace } from "../../src/support/pace.js";

/** Anything shorter turns up in any data by chance. */
const MIN_LENGTH = 4;
/** The part of a value's base64 that is worth hiding. A shorter one would match other base64 by chance. */
const MIN_BASE64_LENGTH = 8;
/** A body is searched this much at a time, so that the host's thread stays free. */
const SLICE_BYTES = 256 * 1024;

/** The characters that stand for a value inside longer base64, at each of the three places it can start. */
function inBase64(value: string): string[] {
  const spellings = [0, 1, 2].flatMap((lead) => {
    const bytes = Buffer.concat([Buffer.alloc(lead), Buffer.from(value)]);
    const [from, to] = [Math.ceil((lead * 4) / 3), Math.floor((bytes.length * 4) / 3)];
    return [bytes.toString("base64").slice(from, to), bytes.toString("base64url").slice(from, to)];
  });
  return spellings.filter((spelling) => spelling.length >= MIN_BASE64_LENGTH);
}

/** A value as servers write it in JSON, HTML, URLs, host names and base64. */
function spellingsOf(value: string): string[] {
  const json = JSON.stringify(value).slice(1, -1);
  const url = encodeURIComponent(value);
  const html = value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return [
    ...[value, value.toLowerCase(), html, html.replaceAll('"', "&quot;"), json, json.replaceAll("/", "\\/")],
    ...[url, url.replaceAll("%2F", "/"), url.replace(/%../g, (code) => code.toLowerCase()), encodeURI(value)],
    String(new URLSearchParams({ "": value })).slice(1),
    ...inBase64(value),
  ];
}

/** A header's value, and what a server may take out of it: the token after a scheme, a password, a cookie's value. */
function partsOf(value: string): string[] {
  const token = /^[a-z]+ +(\S+)$/i.exec(value)?.[1] ?? value;
  const decoded = Buffer.from(token, "base64").toString("latin1");
  const [pair = "", user = "", password = ""] = /^([ -9;-~]*):([ -~]*)$/.exec(decoded) ?? [];
  const cookies = Array.from(value.matchAll(/(?:^|; *)[\w.-]+=([^;=][^;]{7,})/g), ([, cookie = ""]) => cookie);
  return [value, token, pair, password || user, ...cookies].filter((part) => part.length >= MIN_LENGTH);
}

/** Hides the credentials that a server repeats. Each character becomes `*`, so a file keeps its layout. */
export class Mask {
  private spellings: string[] = [];

  get isEmpty(): boolean {
    return this.spellings.length === 0;
  }

  add(secrets: readonly string[]): void {
    const added = secrets.flatMap((secret) => partsOf(secret.toWellFormed())).flatMap(spellingsOf);
    this.spellings = [...new Set([...this.spellings, ...added])].sort((a, b) => b.length - a.length);
  }

  text(text: string): string {
    return this.spellings.reduce((rest, spelling) => rest.replaceAll(spelling, "*".repeat(spelling.length)), text);
  }

  /** Changes the bytes in place, and returns whether it found anything. */
  async bytes(bytes: Buffer): Promise<boolean> {
    const needles = this.spellings.map((spelling) => Buffer.from(spelling));
    const overlap = Math.max(0, ...needles.map(({ length }) => length));
    let found = false;
    for (let start = 0; start < bytes.length && !this.isEmpty; start += SLICE_BYTES) {
      const slice = bytes.subarray(start, start + SLICE_BYTES + overlap);
      for (const needle of needles) {
        for (let at = slice.indexOf(needle); at !== -1; at = slice.indexOf(needle, at + needle.length)) {
          slice.fill("*", at, at + needle.length);
          found = true;
        }
      }
      await pace();
    }
    return found;
  }
}
