import { escapeXml } from "../../xml/escape.js";
import type { Page } from "./compose.js";
import { PAGE } from "./design.js";
import { type Attachment, canvas, DRAWING_NAMESPACES, emu, NAMESPACES, OOXML } from "./markup.js";
import { PackageWriter } from "./parts.js";
import {
  LAYOUTS,
  type Layout,
  layout,
  master,
  NOTES_PAGE,
  notesMaster,
  notesPage,
  PLAIN_STYLE,
  SAME_COLOURS,
  theme,
} from "./template.js";

export interface FinishedPage extends Page {
  notes?: string | undefined;
}

const MAIN = "ppt/presentation.xml";
const MASTER = "ppt/slideMasters/slideMaster1.xml";
const NOTES_MASTER = "ppt/notesMasters/notesMaster1.xml";
const KIND = "officedocument.presentationml";
/** The least ids that the format allows: for masters and layouts, and for slides. */
const FIRST_ID = { master: 2 ** 31, slide: 256 };

function layoutPart(type: Layout): string {
  return `ppt/slideLayouts/slideLayout${Object.keys(LAYOUTS).indexOf(type) + 1}.xml`;
}

class DeckWriter extends PackageWriter {
  /** A picture that is shown twice is stored once. */
  private readonly attached = new Map<Attachment, string>();

  /** Adds a part, and relates its owner to it. The relationship's type is the last word of the content type. */
  addOwned(owner: string, name: string, type: string, xml: string): string {
    this.addXml(name, type, xml);
    return this.link(owner, type.slice(type.lastIndexOf(".") + 1), name);
  }

  /** Gives the presentation's lists of masters. */
  addTemplate(footer: string): string {
    const layouts = (Object.keys(LAYOUTS) as Layout[]).map((type, index) => {
      this.link(layoutPart(type), "slideMaster", MASTER);
      const id = this.addOwned(MASTER, layoutPart(type), `${KIND}.slideLayout`, layout(type, footer));
      return `<p:sldLayoutId id="${FIRST_ID.master + index + 1}" r:id="${id}"/>`;
    });
    const slides = this.addOwned(MAIN, MASTER, `${KIND}.slideMaster`, master(layouts.join("")));
    const notes = this.addOwned(MAIN, NOTES_MASTER, `${KIND}.notesMaster`, notesMaster());
    this.addOwned(MASTER, "ppt/theme/theme1.xml", "officedocument.theme", theme());
    this.addOwned(NOTES_MASTER, "ppt/theme/theme2.xml", "officedocument.theme", theme());
    this.link(MAIN, "theme", "ppt/theme/theme1.xml");
    this.addOwned(MAIN, "ppt/presProps.xml", `${KIND}.presProps`, `<p:presentationPr ${NAMESPACES}/>`);
    this.addOwned(MAIN, "ppt/viewProps.xml", `${KIND}.viewProps`, `<p:viewPr ${NAMESPACES}/>`);
    const styles = `<a:tblStyleLst ${DRAWING_NAMESPACES} def="{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}"/>`;
    this.addOwned(MAIN, "ppt/tableStyles.xml", `${KIND}.tableStyles`, styles);
    return `<p:sldMasterIdLst><p:sldMasterId id="${FIRST_ID.master}" r:id="${slides}"/></p:sldMasterIdLst>
<p:notesMasterIdLst><p:notesMasterId r:id="${notes}"/></p:notesMasterIdLst>`;
  }

  /** Gives its entry in the presentation's list of slides. */
  addSlide({ layout: type, shapes, notes }: FinishedPage, index: number): string {
    const part = `ppt/slides/slide${index + 1}.xml`;
    this.link(part, "slideLayout", layoutPart(type));
    if (notes) {
      const page = `ppt/notesSlides/notesSlide${index + 1}.xml`;
      this.addOwned(part, page, `${KIND}.notesSlide`, notesPage(notes));
      this.link(page, "notesMaster", NOTES_MASTER);
      this.link(page, "slide", part);
    }
    const content = canvas(shapes, { link: (attachment) => this.link(part, attachment.type, this.attach(attachment)) });
    const id = this.addOwned(MAIN, part, `${KIND}.slide`, `<p:sld ${NAMESPACES}>${content}${SAME_COLOURS}</p:sld>`);
    return `<p:sldId id="${FIRST_ID.slide + index}" r:id="${id}"/>`;
  }

  private attach(attachment: Attachment): string {
    const known = this.attached.get(attachment);
    if (known) return known;
    const number = this.attached.size + 1;
    const part =
      attachment.type === "image"
        ? `ppt/media/image${number}.${attachment.extension}`
        : `ppt/charts/chart${number}.xml`;
    if (attachment.type === "image") this.addBytes(part, attachment.bytes);
    else {
      const workbook = `ppt/embeddings/data${number}.xlsx`;
      this.addXml(part, "officedocument.drawingml.chart", attachment.xml);
      this.addBytes(workbook, attachment.workbook);
      this.link(part, "package", workbook);
    }
    this.attached.set(attachment, part);
    return part;
  }
}

/** The file. `footer` is a paragraph's markup, which the layouts pass on to slides that someone adds later. */
export function writeDeck(pages: FinishedPage[], title: string, footer: string): Uint8Array {
  const writer = new DeckWriter();
  const masters = writer.addTemplate(footer);
  const slides = pages.map((page, index) => writer.addSlide(page, index));
  const presentation = `<p:presentation ${NAMESPACES}>${masters}<p:sldIdLst>${slides.join("")}</p:sldIdLst>
<p:sldSz cx="${emu(PAGE.width)}" cy="${emu(PAGE.height)}"/><p:notesSz cx="${emu(NOTES_PAGE.width)}" cy="${emu(NOTES_PAGE.height)}"/>
<p:defaultTextStyle>${PLAIN_STYLE}</p:defaultTextStyle></p:presentation>`;
  writer.addXml(MAIN, `${KIND}.presentation.main`, presentation);
  writer.link("", "officeDocument", MAIN);
  const properties = `<cp:coreProperties xmlns:cp="${OOXML}/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>${escapeXml(title)}</dc:title></cp:coreProperties>`;
  writer.addXml("docProps/core.xml", "package.core-properties", properties);
  writer.link("", `${OOXML}/package/2006/relationships/metadata/core-properties`, "docProps/core.xml");
  return writer.finish();
}
