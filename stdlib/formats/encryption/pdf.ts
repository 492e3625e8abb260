import { LOAD_ERRORS, type Pdfium, withHandle } from "../pdf/read/pdfium.js";
import { notEncrypted, unsupported, wrongPassword } from "./errors.js";

const NO_SECURITY_HANDLER = -1;

function savedWithoutSecurity(engine: Pdfium, handle: number): Uint8Array {
  const { c, runtime } = engine;
  const writer = c.PDFiumExt_OpenFileWriter();
  try {
    if (!c.EPDF_RemoveEncryption(handle) || !c.PDFiumExt_SaveAsCopy(handle, writer)) {
      throw new Error("its contents can't be written out again");
    }
    const size = c.PDFiumExt_GetFileWriterSize(writer);
    const copy = engine.allocate(size);
    c.PDFiumExt_GetFileWriterData(writer, copy, size);
    const bytes = runtime.HEAPU8.slice(copy, copy + size);
    engine.free(copy);
    return bytes;
  } finally {
    c.PDFiumExt_CloseFileWriter(writer);
  }
}

/** The same PDF with no encryption. Either the user's password or the owner's opens it. */
export function decryptPdf(bytes: Uint8Array, path: string, password: string): Promise<Uint8Array> {
  return withHandle(bytes, password, (engine, handle) => {
    const { c } = engine;
    if (handle && c.FPDF_GetSecurityHandlerRevision(handle) === NO_SECURITY_HANDLER) throw notEncrypted(path);
    if (handle) return savedWithoutSecurity(engine, handle);
    const code = c.FPDF_GetLastError();
    if (code === LOAD_ERRORS.password) throw wrongPassword(path);
    if (code === LOAD_ERRORS.security) throw unsupported(path, "a certificate or rights management");
    throw new Error("it is cut short or its structure is broken");
  });
}
