// One file, so that the cases share a start of the runner, the engine, the calculator and exceljs. Pick some with -t.
import { describe } from "vitest";

// Set before the engine's process starts, which inherits it. A date that followed the zone would show here, not in UTC.
process.env.TZ = "America/New_York";

describe("csv", async () => void (await import("./cases/csv.js")));
describe("workbooks", async () => void (await import("./cases/workbooks.js")));
describe("corpus", async () => void (await import("./cases/time-zones.js")));
describe("profile", async () => void (await import("./cases/profile.js")));
describe("seen", async () => void (await import("./cases/seen.js")));
describe("writing", async () => void (await import("./cases/writing.js")));
describe("update", async () => void (await import("./cases/update.js")));
describe("formulas", async () => void (await import("./cases/formulas.js")));
describe("checks", async () => void (await import("./cases/checks.js")));
