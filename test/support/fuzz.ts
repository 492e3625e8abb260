import { seeded } from "./random.js";

/** Numbers for a fuzz test, which `FUZZ_SEED` varies. */
export const fuzzRandom = () => seeded(Number(process.env.FUZZ_SEED ?? 7));

/** How many inputs to try: `quick`, or `long` with WORKBENCH_LONG_TESTS. */
export const rounds = (quick: number, long: number) => (process.env.WORKBENCH_LONG_TESTS ? long : quick);
