import { join } from "node:path";
import { defineApplication, FileFoundryDataAdapter } from "glove-foundry";
import { authorizer } from "./lib/authorization.js";
import { dataDir } from "./lib/storage.js";

export default defineApplication({
  name: "analyst",
  data: new FileFoundryDataAdapter({ file: join(dataDir, "foundry.json") }),
  requestAuthorization: authorizer(process.env),
});
