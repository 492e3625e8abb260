export { type AiSdkOptions, type AiSdkSettings, forAiSdk } from "./settings.js";
export type { ToolReply } from "./tool.js";
