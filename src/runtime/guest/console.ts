import type { InspectOptions } from "node:util";
import type { OutputStream } from "../types.js";
import { format, inspect } from "./inspect.js";
import { framesOf } from "./outcome.js";
import { port } from "./port.js";
import { consoleTable } from "./table.js";

const counts = new Map<string, number>();
const stopwatches = new Map<string, number>();
let indent = "";

function print(stream: OutputStream, args: unknown[]): void {
  const text = format(args);
  port("print", stream, `${indent}${indent ? text.replaceAll("\n", `\n${indent}`) : text}\n`);
}

const log = (...args: unknown[]): void => print("stdout", args);
const error = (...args: unknown[]): void => print("stderr", args);

function group(...args: unknown[]): void {
  if (args.length > 0) log(...args);
  indent += "  ";
}

function timeLog(label: unknown = "default", ...args: unknown[]): void {
  const began = stopwatches.get(`${label}`);
  if (began === undefined) {
    error(`Warning: No such label '${label}'`);
    return;
  }
  const ms = port("now") - began;
  log("%s: %s", label, ms < 1000 ? `${Number(ms.toFixed(3))}ms` : `${(ms / 1000).toFixed(3)}s`, ...args);
}

/** Fills in the context's own `console`, whose other methods do nothing. */
export function installConsole(): void {
  Object.assign(console, {
    log,
    info: log,
    debug: log,
    dirxml: log,
    error,
    warn: error,
    dir: (value: unknown, options?: InspectOptions): void => log(inspect(value, options)),
    table: (data: unknown, columns?: string[]): void =>
      log(typeof data === "object" && data !== null ? consoleTable(data, columns) : data),
    trace: (...args: unknown[]): void =>
      error([args.length > 0 ? `Trace: ${format(args)}` : "Trace", ...framesOf(new Error())].join("\n")),
    assert(condition: unknown, ...args: unknown[]): void {
      if (!condition) error(args.length > 0 ? `Assertion failed: ${format(args)}` : "Assertion failed");
    },
    count(label: unknown = "default"): void {
      const count = (counts.get(`${label}`) ?? 0) + 1;
      counts.set(`${label}`, count);
      log(`${label}: ${count}`);
    },
    countReset: (label: unknown = "default"): void => void counts.delete(`${label}`),
    group,
    groupCollapsed: group,
    groupEnd(): void {
      indent = indent.slice(2);
    },
    time: (label: unknown = "default"): void => void stopwatches.set(`${label}`, port("now")),
    timeLog,
    timeEnd(label: unknown = "default"): void {
      timeLog(label);
      stopwatches.delete(`${label}`);
    },
  });
}
