import { defineConfig } from "glove-foundry/config";

export default defineConfig({
  // Foundry keeps each run's whole request in memory, so a larger file comes by key: see lib/uploads.ts.
  server: { port: 4141, messageBodyBytes: 2 * 1024 * 1024 },
  // Each run has processes of its own, and 768 MiB holds one.
  execution: { maxConcurrent: 1 },
});
