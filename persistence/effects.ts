/** An Effect, as far as its type can be told without the optional `effect` package. */
export interface EffectLike {
  pipe: unknown;
}

/** What Foundry accepts wherever it takes a value. */
export type Resolvable<Value> = Value | Promise<Value> | EffectLike;

/** Runs an Effect, which `await` would not, or awaits anything else. Rejects with the Effect's own error. */
export async function resolved<Value>(value: Resolvable<Value>): Promise<Value> {
  if (typeof (value as Partial<EffectLike> | null | undefined)?.pipe !== "function") return value as Value;
  const [Effect, Cause] = await Promise.all([import("effect/Effect"), import("effect/Cause")]).catch((cause) => {
    throw new Error("running an Effect needs the package effect: npm install effect", { cause });
  });
  const exit = await Effect.runPromiseExit(value as ReturnType<typeof Effect.succeed<Value>>);
  if (exit._tag === "Success") return exit.value;
  throw Cause.squash(exit.cause);
}
