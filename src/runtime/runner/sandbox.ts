import { type Context, constants, createContext } from "node:vm";
import type { Guest, Port, PortOperations } from "../guest/types.js";
import { wireParts } from "../wire/encode.js";
import { compileBoot } from "./code.js";

const bootScript = compileBoot();

/** A fresh context with the guest in it, made before its run is known. */
export class Sandbox {
  readonly context: Context = createContext(constants.DONT_CONTEXTIFY, {
    codeGeneration: { strings: false, wasm: false },
  });
  /** The language's own, before the guest adds any. */
  readonly globalNames = Object.getOwnPropertyNames(this.context);
  readonly #Bytes: Uint8ArrayConstructor = this.context.Uint8Array;
  /** The worker's own code was cut short by a full stack, which may have left Node's internals half set up. */
  overflowed = false;
  operations: PortOperations | undefined;
  readonly guest: Guest = bootScript.runInContext(this.context)(this.#port());

  readonly allocate = (length: number): Uint8Array => new this.#Bytes(length);

  #port(): Port {
    const port = (name: keyof PortOperations, first: never, second: never): unknown => {
      try {
        return (this.operations as PortOperations)[name](first, second);
      } catch (thrown) {
        const { name = "Error", message = thrown, code } = Object(thrown);
        if (message === "Maximum call stack size exceeded") this.overflowed = true;
        throw wireParts(Object.assign(new Error(String(message)), { name, code })).next().value;
      }
    };
    return port as Port;
  }
}
