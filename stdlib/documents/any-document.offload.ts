import type { Finding, TextSection } from "../../src/support/findings.js";
import type { Outcome } from "../calls/engine-call.js";
import { type Inputs, input } from "../formats/inputs.js";
import { hasOleStream, ooxmlKind } from "../formats/opc/kind.js";
import { isPdf } from "../formats/pdf/read/kind.js";
import type { DocxSummary, PdfSummary } from "./api.js";

type Reader = typeof import("./pdf/pdf-read.offload.js") | typeof import("./docx/docx-read.offload.js");

/** The engine that reads a file: by its content, or by its name if it is neither, so that the error suits it. */
function readerOf([given]: unknown[], inputs: Inputs): Promise<Reader> {
  const path = typeof given === "string" ? given : "";
  const bytes = input(inputs, path);
  const isWord =
    !isPdf(bytes) && (ooxmlKind(bytes) || hasOleStream(bytes, "WordDocument") || /\.do[ct][xm]?$/i.test(path));
  return isWord ? import("./docx/docx-read.offload.js") : import("./pdf/pdf-read.offload.js");
}

export async function describe(args: unknown[], inputs: Inputs): Promise<Outcome<PdfSummary | DocxSummary>> {
  return (await readerOf(args, inputs)).describe(args, inputs);
}

export async function sections(args: unknown[], inputs: Inputs): Promise<Outcome<TextSection[]>> {
  return (await readerOf(args, inputs)).sections(args, inputs);
}

export async function check(args: unknown[], inputs: Inputs): Promise<Outcome<Finding[]>> {
  return (await readerOf(args, inputs)).check(args, inputs);
}
