export { findLeftovers } from "./leftovers.js";
export { checkPlainText } from "./plain-text.js";
