import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type { JsSession, JsSessionOptions } from "glove-js";
import type { ExecutionFunction } from "./types.js";

type GloveJs = typeof import("glove-js");

/** glove-js's own 300 characters and 25 items would cut every page and every command's output. */
const ELIDE = { maxString: 30_000, maxItems: 200 };

function missing(cause: unknown): never {
  throw new Error('the script surface needs the package glove-js: npm install glove-js, or pass surface: "tools"', {
    cause,
  });
}

/** Runs a mount's programs, one at a time, in one glove-js session that is made at first use. */
export class Programs {
  private readonly functions: ExecutionFunction[];
  private readonly options: JsSessionOptions;
  private made: JsSession | undefined;
  private running = false;

  constructor(functions: ExecutionFunction[], options: JsSessionOptions = {}) {
    this.functions = functions;
    this.options = options;
  }

  get session(): JsSession {
    return this.made ?? this.make(loadAtOnce());
  }

  async run(code: unknown, signal: AbortSignal): Promise<object> {
    if (typeof code !== "string") throw new TypeError("the input must be { code }, a JavaScript program as text.");
    if (this.running) throw new Error("another program is still running. Wait for its result.");
    this.running = true;
    try {
      const session = this.made ?? this.make(await import("glove-js").catch(missing));
      const { value, elided, stdout } = await session.execute(code, { signal });
      return { value, ...(elided && { elided }), ...(stdout && { stdout }) };
    } finally {
      this.running = false;
    }
  }

  private make({ JsSession }: GloveJs): JsSession {
    if (this.made) return this.made;
    this.made = JsSession.create({ ...this.options, elide: { ...ELIDE, ...this.options.elide } });
    this.made.registerAll(this.functions);
    return this.made;
  }
}

/** For a host that asks for the session before any program has run. */
function loadAtOnce(): GloveJs {
  try {
    return createRequire(import.meta.url)(fileURLToPath(import.meta.resolve("glove-js")));
  } catch (error) {
    return missing(error);
  }
}
