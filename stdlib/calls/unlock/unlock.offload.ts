import * as z from "zod/mini";
import { checkArguments, pathArgument } from "../../../src/support/arguments.js";
import { normalizePath } from "../../../src/vfs/paths.js";
import { damaged } from "../../formats/damage.js";
import { UnlockError } from "../../formats/encryption/errors.js";
import { type Inputs, input } from "../../formats/inputs.js";
import { hasOleStream } from "../../formats/opc/kind.js";
import { isPdf } from "../../formats/pdf/read/kind.js";
import { isZip } from "../../formats/zip/zip.js";
import { type Outcome, written } from "../engine-call.js";

type Decrypt = (bytes: Uint8Array, path: string, password: string) => Uint8Array | Promise<Uint8Array>;

async function decrypterFor(bytes: Uint8Array, path: string): Promise<Decrypt> {
  if (isZip(bytes)) return (await import("../../formats/encryption/zip.js")).decryptZip;
  if (hasOleStream(bytes, "EncryptedPackage"))
    return (await import("../../formats/encryption/office.js")).decryptOffice;
  if (isPdf(bytes)) return (await import("../../formats/encryption/pdf.js")).decryptPdf;
  const legacy = ["Workbook", "WordDocument", "PowerPoint Document"].some((name) => hasOleStream(bytes, name));
  throw new Error(
    legacy
      ? `${path} is in Office's old binary format. If it has a password, ask for it as xlsx, docx or pptx, or without one.`
      : `${path} is not a PDF, Office or zip file, which are the kinds that can be unlocked.`,
  );
}

export async function unlock(args: unknown[], inputs: Inputs): Promise<Outcome<string>> {
  const {
    input: path,
    output,
    options,
  } = checkArguments('unlock("/inbox/q3.pdf", "/tmp/q3.pdf", { password: "…" })', args, {
    input: pathArgument,
    output: pathArgument,
    options: z.strictObject({ password: z.string() }),
  });
  if (normalizePath(path) === normalizePath(output)) {
    throw new Error(`the output must be a new path, so that ${path} stays protected. Write the copy under /tmp.`);
  }
  const bytes = input(inputs, path);
  const decrypt = await decrypterFor(bytes, path);
  try {
    return written(output, await decrypt(bytes, path, options.password));
  } catch (error) {
    throw error instanceof UnlockError ? error : damaged(path, error);
  }
}
