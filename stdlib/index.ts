export * from "./charts/index.js";
export * from "./documents/index.js";
export * from "./images/index.js";
export * from "./render/index.js";
export * from "./slides/index.js";
export * from "./spreadsheets/index.js";
export * from "./unlock/index.js";
