// The desk in one browser. Each half has one desk, and its tests go on from each other, as a person's session does.
import { describe, vi } from "vitest";
import "./drive.js";

// A browser, a server and its children share the cores.
vi.setConfig({ testTimeout: 300_000, hookTimeout: 300_000 });

describe("with no key", async () => void (await import("./no-key.js")));
describe("with a local server that speaks OpenAI's API", async () => void (await import("./with-provider.js")));
