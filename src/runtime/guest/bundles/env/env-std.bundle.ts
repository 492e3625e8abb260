import { parse, rows } from "../csv/parse.js";
import { stringify } from "../csv/stringify.js";
import { decodeText } from "../decode.js";
import { host, service } from "../host.js";
import { asBytes, asText, encodingOf, lines, wrongType } from "../values.js";
import type * as Api from "./std-api.js";

const MAX_SLEEP_MS = 60_000;

function truncate(text: string, max: number, suffix = "…"): string {
  if (!(max >= 0)) throw wrongType("max", "a number of characters", max);
  if (asText(text, "the text").length <= max) return text;
  const kept = text.slice(0, Math.max(0, max - suffix.length)).replace(/[\ud800-\udbff]$/, "");
  return (kept + suffix).slice(0, max);
}

function dedent(text: string): string {
  const all = asText(text, "the text").split("\n");
  const indents = all.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const shared = indents.reduce((least, indent) => Math.min(least, indent), text.length);
  return all.map((line) => line.slice(shared)).join("\n");
}

function fromBase64(text: string): Uint8Array {
  if (/[^\w+/=\s-]/.test(asText(text, "the text"))) throw wrongType("the text", "base64, with no data: prefix", text);
  return service("encode", text, "base64");
}

function sleep(ms: number): Promise<void> {
  if (!(ms >= 0 && ms <= MAX_SLEEP_MS)) throw wrongType("the time", `from 0 to ${MAX_SLEEP_MS} ms`, ms);
  return host.guard(new Promise((resolve) => setTimeout(resolve, ms)), "sleep(…)");
}

export default {
  csv: { parse, rows, stringify },
  json: {
    parse: (text) => JSON.parse(asText(text, "the JSON").replace(/^\ufeff/, "")),
    stringify: (value, pretty = 2) => JSON.stringify(value, null, pretty === true ? 2 : Number(pretty)),
  },
  text: { lines, joinLines: (all) => all.join("\n"), truncate, dedent },
  bytes: {
    fromText: (text) => asBytes(asText(text, "the text"), "the text"),
    toText: (bytes, options) => decodeText(asBytes(bytes, "the data"), { encoding: encodingOf(options) }),
    toBase64: (bytes) => service("decode", asBytes(bytes, "the data"), "base64"),
    fromBase64,
  },
  sleep,
} satisfies typeof Api;
