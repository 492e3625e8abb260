export { check, describe, stats } from "./inspect.js";
export { composite, contactSheet, text } from "./overlay.js";
export { runChain, serveChain } from "./sharp/run.js";
export { convert, crop, resize, rotate, thumbnail } from "./transform.js";
