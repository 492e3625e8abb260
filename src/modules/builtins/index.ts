export { BUILTIN_DOCS } from "./docs.js";
export { BUILTIN_IMPORTS } from "./imports.js";
