import { createWorkingEnvironment, type EnvironmentOptions } from "foundry-workbench";
import { expect, onTestFinished } from "vitest";

/** An environment that is closed when the test ends, with ways to call its verbs as a model would. */
export async function open(options: EnvironmentOptions = {}) {
  const env = await createWorkingEnvironment(options);
  onTestFinished(() => env.close({ graceMs: 0 }));
  return { env, fs: env.fs, ...verbsOf(env) };
}

export function verbsOf(env) {
  const call = (name: string, input?: unknown, signal?: AbortSignal) =>
    env.tools.find((tool) => tool.name === name).do(input, undefined, undefined, signal);
  /** The reply of a call that must succeed. */
  async function ok(name: string, input?: unknown): Promise<string> {
    const result = await call(name, input);
    expect(result.message).toBeUndefined();
    return result.data;
  }
  /** The message of a call that must fail. */
  async function refused(name: string, input?: unknown): Promise<string> {
    const result = await call(name, input);
    expect(result.status, result.data).toBe("error");
    return result.message;
  }
  /** Saves a script with this body, with `fs` and `args` in scope, and returns its path. */
  async function save(body: string, name = "job") {
    const path = `/scripts/${name}.js`;
    await ok("write_file", {
      path,
      content: `import * as fs from "env:fs";\nexport default async (args) => {\n${body}\n};`,
    });
    return path;
  }
  return { call, ok, refused, save };
}

export const bytes = (text: string) => new TextEncoder().encode(text);
export const text = (data: Uint8Array) => new TextDecoder().decode(data);

/** A promise with its resolver, for stepping a test through an adapter. */
export function gate<Value = void>() {
  let open: (value: Value) => void = () => {};
  const opened = new Promise<Value>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}
