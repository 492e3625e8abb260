// PDFium knows every kind of font and picture. To ask it about one, we put that alone in a file of its own.
import { type PDFDict, PDFDocument, type PDFObject } from "@cantoo/pdf-lib";
import { Copier } from "../edit/copier.js";
import { savePdf } from "../edit/editable.js";
import { type PdfPage, withPdf } from "../read/document.js";
import { type PageObject, pageObjects } from "../read/objects.js";
import { key, repacked } from "../syntax/objects.js";

/** Gives `ask` the objects of a page that draws `content`, in which the resources are /R0, /R1 and so on. */
export async function probe<Result>(
  source: PDFDocument,
  { sort, resources, content }: { sort: "Font" | "XObject"; resources: readonly PDFObject[]; content: string },
  ask: (page: PdfPage, objects: PageObject[]) => Result,
): Promise<Result> {
  const doc = await PDFDocument.create({ updateMetadata: false });
  const [{ node }, copier] = [doc.addPage(), new Copier(source, doc)];
  const named: PDFDict = doc.context.obj({});
  for (const [at, resource] of resources.entries())
    named.set(key(`R${at}`), doc.context.register(copier.copy(resource)));
  copier.finish();
  node.set(key("Resources"), doc.context.obj({ [sort]: named }));
  node.set(key("Contents"), doc.context.register(repacked(doc.context, content)));
  return withPdf(await savePdf(doc), "the PDF", (pdf) => pdf.withPage(1, (page) => ask(page, pageObjects(page))));
}
