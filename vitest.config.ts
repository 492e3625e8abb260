import { readdirSync, readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";
import { failOnSkip } from "./test/support/fail-on-skip.js";

const files = readdirSync("test", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".test.ts"))
  .map((file) => `test/${file}`);
/** A file that alters its process, or looks at that process's children, gets one to itself. */
const apart = files.filter((file) =>
  /\bvi\.(?!fn|waitFor)|process\.(env\.\w+ =|pid)|support\/processes|runnersOf/.test(readFileSync(file, "utf8")),
);

export default defineConfig({
  test: {
    projects: [
      // The others share theirs, and with it a warm runner and warm engines, which saves a second a file.
      {
        extends: true,
        test: { name: "shared", isolate: false, include: files.filter((file) => !apart.includes(file)) },
      },
      { extends: true, test: { name: "apart", include: apart } },
    ],
    // Generous, because no test measures time: a timeout only ends a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Tests often wait for a server or a timer, so two would leave a core idle.
    maxWorkers: 3,
    // Node 20 would spend a seventh of the time optimising code that runs once.
    execArgv: process.version.startsWith("v20.") ? ["--interrupt-budget=2000000"] : [],
    // Tests reach only loopback, and a proxy's certificates would add 90 ms to the start of each process.
    env: { AWS_EC2_METADATA_DISABLED: "true", NODE_EXTRA_CA_CERTS: "" },
    reporters: process.env.CI ? ["default", failOnSkip] : ["default"],
    // Tests import the built package by its name, and Node loads it as it would for a user.
    server: { deps: { external: [/\/dist\//] } },
  },
});
