import { decode } from "../wire/decode.js";
import type { Port } from "./types.js";

let outside: Port;

export function connect(port: Port): void {
  outside = port;
}

/** Calls the worker. Neither its function nor anything that it throws is ever handed to code that a script can alter. */
export const port: Port = (name, first, second) => {
  try {
    return outside(name, first, second);
  } catch (thrown) {
    // Anything but a string is the worker's own RangeError, from a stack too full for it to make the string.
    throw typeof thrown === "string" ? decode([thrown]) : new RangeError("Maximum call stack size exceeded");
  }
};
