import { defineConfig } from "vitest/config";
import { failOnSkip } from "./test/support/fail-on-skip.js";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Generous, because no test measures time: a timeout only ends a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    env: { AWS_EC2_METADATA_DISABLED: "true" },
    reporters: process.env.CI ? ["default", failOnSkip] : ["default"],
    // Tests import the built package by its name, and Node loads it as it would for a user.
    server: { deps: { external: [/\/dist\//] } },
  },
});
