import type { Part } from "../opc/package.js";
import { addressOf } from "../workbook/address.js";
import { type Attachments, attachmentsOf } from "../workbook/attachments.js";
import type { XmlElement } from "../xml/element.js";
import { decodeString } from "./strings.js";

/** A `<hyperlink>` of a sheet. */
export interface StoredLink {
  cell: string;
  id: string | undefined;
  location: string | undefined;
}

type Comments = NonNullable<Attachments["comments"]>;

function textIn(element: XmlElement | undefined, name: string): string {
  const runs = element?.descendants(name).filter(({ parent }) => parent?.name !== "x:rPh") ?? [];
  return runs.map(({ text }) => text).join("");
}

function threadsOf(sheet: Part): Comments {
  const people = sheet.file.main.related("person")?.xml.all("xtc:person") ?? [];
  const comments = sheet.allRelated("threadedComment").flatMap(({ xml }) => xml.all("xtc:threadedComment"));
  return comments.map((comment) => {
    const { ref = "", personId } = comment.attributes;
    const author = people.find(({ attributes }) => attributes.id === personId)?.attributes.displayName;
    return { cell: ref, text: comment.child("xtc:text")?.text ?? "", ...(author && { author }) };
  });
}

function notesOf(sheet: Part): Comments {
  const root = sheet.related("comments")?.xml;
  const authors = root?.child("x:authors")?.all("x:author") ?? [];
  return (root?.child("x:commentList")?.all("x:comment") ?? []).map((comment) => {
    const author = authors[Number(comment.attributes.authorId)]?.text;
    const text = decodeString(textIn(comment.child("x:text"), "x:t"));
    return { cell: comment.attributes.ref ?? "", text, ...(author && { author }) };
  });
}

function textBoxesOf(drawing: XmlElement | undefined): Comments {
  const shapes = drawing?.descendants("xdr:sp").filter((shape) => !shape.ancestor("mc:Fallback")) ?? [];
  return shapes.flatMap((shape) => {
    const paragraphs = shape.descendants("a:p").map((paragraph) => textIn(paragraph, "a:t"));
    const from = shape.ancestor("xdr:twoCellAnchor", "xdr:oneCellAnchor")?.child("xdr:from");
    const [row = 0, column = 0] = ["xdr:row", "xdr:col"].map((name) => Number(from?.child(name)?.text ?? 0));
    const text = paragraphs.join("\n").trim();
    return text === "" ? [] : [{ cell: addressOf({ row, column }), text }];
  });
}

export function readAttachments(sheet: Part, stored: readonly StoredLink[]): Attachments {
  const links = stored.map(({ cell, id, location }) => ({
    cell,
    url: (sheet.relationship(id)?.target ?? "") + (location ? `#${location}` : ""),
  }));
  const threads = threadsOf(sheet);
  // Each thread also has a note, which only tells old programs that they can't show it.
  const threaded = new Set(threads.map(({ cell }) => cell));
  const notes = notesOf(sheet).filter(({ cell }) => !threaded.has(cell));
  const drawing = sheet.related("drawing");
  return attachmentsOf(links, [...threads, ...notes, ...textBoxesOf(drawing?.xml)], {
    chart: drawing?.relationships.filter(({ type }) => /^chart(Ex)?$/.test(type)).length ?? 0,
    picture: drawing?.xml.descendants("xdr:pic").length ?? 0,
    diagram: drawing?.allRelated("diagramData").length ?? 0,
    "embedded file": sheet.allRelated("oleObject").length + sheet.allRelated("package").length,
    "form control": sheet.allRelated("ctrlProp").length,
  });
}
