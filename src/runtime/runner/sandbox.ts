import { type Context, constants, createContext } from "node:vm";
import type { Guest, Port, PortOperations } from "../guest/types.js";
import { encode } from "../wire/encode.js";
import { compileBoot } from "./code.js";

/**
 * Arguments enough to take 64 KB of stack. A script chooses how full the stack is when it calls, and an overflow
 * half-way through a frame would wreck the pipe, so each call first proves that it has this much.
 */
const STACK_PROBE = Array(8192).fill(0);

const bootScript = compileBoot();

/** A fresh context with the guest in it, made before its run is known. */
export class Sandbox {
  readonly context: Context = createContext(constants.DONT_CONTEXTIFY, {
    codeGeneration: { strings: false, wasm: false },
  });
  /** The language's own, before the guest adds any. */
  readonly globalNames = Object.getOwnPropertyNames(this.context);
  readonly #Bytes: Uint8ArrayConstructor = this.context.Uint8Array;
  operations: PortOperations | undefined;
  readonly guest: Guest = bootScript.runInContext(this.context)(this.#port());

  readonly allocate = (length: number): Uint8Array => new this.#Bytes(length);

  #port(): Port {
    const port = (name: keyof PortOperations, first: never, second: never): unknown => {
      try {
        if (name !== "now" && name !== "part") Reflect.apply(ignore, undefined, STACK_PROBE);
        return (this.operations as PortOperations)[name](first, second);
      } catch (thrown) {
        const { name = "Error", message = thrown, code } = Object(thrown);
        throw encode(Object.assign(new Error(String(message)), { name, code })).next().value;
      }
    };
    return port as Port;
  }
}

function ignore(): void {}
