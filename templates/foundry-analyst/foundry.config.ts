import { defineConfig } from "glove-foundry/config";

export default defineConfig({
  // Room for one 32 MB attachment in base64. Foundry's default is 1 MB.
  server: { port: 4141, messageBodyBytes: 48 * 1024 * 1024 },
  // Each run has processes of its own, and Kuiper's default memory holds one.
  execution: { maxConcurrent: 1 },
});
