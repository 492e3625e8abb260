export { TextDecoder } from "@exodus/bytes/encoding.js";
export { decodeText, decodeTextFile } from "../../../../support/text.js";
