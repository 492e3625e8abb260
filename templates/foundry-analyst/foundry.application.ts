import { join } from "node:path";
import { defineApplication, FileFoundryDataAdapter } from "glove-foundry";
import { bearerToken } from "./lib/authorization.js";
import { dataDir } from "./lib/storage.js";

const token = process.env.FOUNDRY_TOKEN;

export default defineApplication({
  name: "analyst",
  data: new FileFoundryDataAdapter({ file: join(dataDir, "foundry.json") }),
  // Without this, Foundry listens only on loopback.
  ...(token && { requestAuthorization: bearerToken(token) }),
});
