// Foundry checks these symbols at run time, but types them as `unique symbol`s that only it can name. So our
// definitions also take the types of Foundry's own factories. Where it is not installed, those are `any`.

// biome-ignore lint/suspicious/noTsIgnore: an error here depends on what the user has installed
/** @ts-ignore */
export type FoundryEnvironment = ReturnType<typeof import("glove-foundry").defineWorkingEnvironment>;

// biome-ignore lint/suspicious/noTsIgnore: as above
/** @ts-ignore */
export type FoundryRepl = ReturnType<typeof import("glove-foundry").defineRepl>;

export const ENVIRONMENT_BRAND: symbol = Symbol.for("glove-foundry-working-environment");
export const REPL_BRAND: symbol = Symbol.for("glove-foundry-repl");
