import { xmlSafe } from "../formats/xml/escape.js";

const PptxGenJS = require("pptxgenjs");
const JSZip = require("jszip");

const { write } = PptxGenJS.prototype;
const { file } = JSZip.prototype;

// Its default is a Blob, which scripts don't have.
PptxGenJS.prototype.write = function (options?: string | object): Promise<unknown> {
  return write.call(this, typeof options === "string" ? options : { outputType: "nodebuffer", ...options });
};

// It passes control characters through, and PowerPoint then refuses the deck.
JSZip.prototype.file = function (...args: unknown[]): unknown {
  const [name, content] = args;
  if (typeof content === "string" && /\.(xml|rels)$/.test(String(name))) args[1] = xmlSafe(content);
  return file.apply(this, args);
};

export default PptxGenJS;
