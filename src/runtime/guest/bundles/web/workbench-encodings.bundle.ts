export { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
export { assertTextFile, decodeText, decodeTextFile, strictDecoder } from "../../../../support/text.js";
