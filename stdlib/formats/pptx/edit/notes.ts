import { rewriteText } from "../../drawing/edit-text.js";
import { COLOUR_MAP, themedStyle, themeElement } from "../../drawing/theme.js";
import { textParagraph } from "../../drawing/write-text.js";
import type { Part } from "../../opc/package.js";
import { element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { FONT, NOTES_PAGE } from "../create/blank-deck.js";
import { addShapes, canvas, filled, masterColours } from "../create/markup.js";
import { notesShapes } from "../read/content.js";
import { type Deck, shapeTreeOf } from "../read/deck.js";
import { type Frame, points } from "../read/geometry.js";
import { blankPlaceholder } from "../read/layouts.js";

/** As a share of the notes page. */
const MARGIN = 0.1;

function slideImage(frame?: Frame): XmlElement {
  return filled(blankPlaceholder("slide", { type: "sldImg", idx: "2" }), [], frame).removeAll("p:txBody");
}

function notesBox(frame?: Frame): XmlElement {
  return filled(blankPlaceholder("notes", { type: "body", idx: "1" }), [textParagraph("")], frame);
}

/** A deck that has never had notes has no master for them. */
function notesMaster(deck: Deck): Part {
  const { main } = deck.file;
  const known = main.related("notesMaster");
  if (known) return known;
  const { cx, cy } = main.xml.child("p:notesSz")?.attributes ?? {};
  const [width, height] = [points(cx, NOTES_PAGE.width), points(cy, NOTES_PAGE.height)];
  const tall = Math.min(height / 3, (width * (1 - 2 * MARGIN) * deck.height) / deck.width);
  const wide = (tall * deck.width) / deck.height;
  const shapes = [
    slideImage({ x: (width - wide) / 2, y: height * MARGIN, width: wide, height: tall }),
    notesBox({ x: width * MARGIN, y: height / 2, width: width * (1 - 2 * MARGIN), height: height * (1 / 2 - MARGIN) }),
  ];
  const { id, part } = main.add(
    "notesMaster",
    xml`<p:notesMaster>${canvas(shapes)}${element("p:clrMap", COLOUR_MAP)}
      <p:notesStyle><a:lvl1pPr>${themedStyle({ size: 12, colour: "tx1" })}</a:lvl1pPr></p:notesStyle></p:notesMaster>`,
  );
  part.add("theme", themeElement(FONT));
  main.xml.put(element("p:notesMasterIdLst", {}, element("p:notesMasterId", { "r:id": id })));
  return part;
}

/** Replaces all of a slide's speaker notes. */
export function setNotes(deck: Deck, slide: Part, text: string): void {
  let page = slide.related("notesSlide");
  if (!page) {
    if (text === "") return;
    page = slide.add("notesSlide", element("p:notes", {}, [canvas([slideImage()]), masterColours()])).part;
    page.link("notesMaster", notesMaster(deck));
    page.link("slide", slide);
  }
  const written = notesShapes(deck, { part: slide }).filter(({ kind }) => kind === "shape");
  const box = written.find(({ role }) => role)?.element ?? notesBox();
  if (!box.parent) addShapes(shapeTreeOf(page), [box]);
  for (const { element: other, body } of written)
    if (other !== box && body.paragraphs.length > 0) rewriteText(other, []);
  rewriteText(
    box,
    text.split("\n").map((line) => ({ text: line })),
  );
  page.unlinkUnused("hyperlink");
}
