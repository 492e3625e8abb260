import { shown } from "../../../../src/support/arguments.js";
import { asBuffer } from "../../../../src/support/bytes.js";
import { replaceInChart } from "../../drawing/chart/replace.js";
import { replaceInParagraph } from "../../drawing/edit-text.js";
import { pieceText } from "../../drawing/read-text.js";
import { Package, type Part } from "../../opc/package.js";
import { propertyTexts } from "../../text/properties.js";
import { Replacer, type Rule } from "../../text/replace-text.js";
import type { XmlElement } from "../../xml/element.js";
import { isZip } from "../../zip/zip.js";
import type { Deck } from "../read/deck.js";

export interface Reach {
  notes: boolean;
  /** Whether the addresses of links change too. Where one is also the link's text, it always does. */
  links: boolean;
}

/** The parts with text that belong to a slide, a layout or a master. */
const OWNED = new Set([
  "chart",
  "chartEx",
  "chartUserShapes",
  "diagramData",
  "diagramDrawing",
  "comments",
  "notesSlide",
]);
const TEMPLATES = ["slideMaster", "notesMaster", "handoutMaster"];
/** A shorter text is in any large file by chance. */
const LEAST_TRACED = 4;

/** Replaces text all through a deck. */
export class DeckReplacer {
  readonly replacer: Replacer;
  /** For text that is saved twice, and for names. It changes, and is not counted. */
  private readonly uncounted: Replacer;
  private readonly deck: Deck;
  private readonly rules: readonly Rule[];
  private readonly reach: Reach;
  private readonly warn: (text: string) => void;
  private readonly done = new Set<Part>();
  private isEverywhere = false;

  constructor(deck: Deck, rules: readonly Rule[], reach: Reach, warn: (text: string) => void) {
    this.deck = deck;
    this.rules = rules;
    this.reach = reach;
    this.warn = warn;
    this.replacer = new Replacer(rules);
    this.uncounted = new Replacer(rules);
  }

  /** Edits a slide with its charts, diagrams, notes and comments, and gives the number of replacements. */
  inSlide(slide: Part): number {
    const before = this.replacer.count;
    this.inPart(slide, this.replacer);
    return this.replacer.count - before;
  }

  /** Edits the layouts, the masters, the names of sections and the file's properties. */
  inRest(): void {
    const { file } = this.deck;
    this.isEverywhere = true;
    const before = this.replacer.count;
    const masters = TEMPLATES.flatMap((type) => file.main.allRelated(type));
    for (const part of masters.flatMap((master) => [master, ...master.allRelated("slideLayout")]))
      this.inPart(part, this.replacer);
    if (this.replacer.count > before) file.dropThumbnail();
    for (const each of file.main.xml.descendants("p14:section", "p:custShow"))
      this.inAttributes(each, ["name"], this.replacer);
    for (const each of propertyTexts(file)) {
      [each.text = ""] = (each.name === "vt:lpstr" ? this.uncounted : this.replacer).replace([each.text]);
    }
    for (const theme of masters.flatMap((master) => master.related("theme")?.xml ?? [])) {
      for (const each of [theme, ...theme.descendants()])
        if (/(:theme|Scheme|themeFamily|custClr)$/.test(each.name)) this.inAttributes(each, ["name"], this.uncounted);
    }
    for (const part of file.main.allRelated("customXml")) this.trace(part, "data that an add-in keeps");
  }

  /** Shapes and layouts are renamed last, so that other edits find them by the names that they had. */
  rename(): void {
    const slides = this.isEverywhere ? this.deck.file.main.allRelated("slide") : [];
    for (const part of new Set([...this.done, ...slides])) {
      for (const each of part.xml.descendants("p:cNvPr", "p:cSld")) this.inAttributes(each, ["name"], this.uncounted);
    }
  }

  private inAttributes(holder: XmlElement, names: string[], replacer: Replacer): void {
    for (const name of names) {
      const value = holder.attributes[name];
      if (value && !value.startsWith("data:")) holder.set({ [name]: replacer.replace([value])[0] });
    }
  }

  private inPart(part: Part, replacer: Replacer): void {
    if (this.done.has(part)) return;
    this.done.add(part);
    const texts = part.xml.descendants("a:p").map((paragraph) => paragraph.children.map(pieceText).join(""));
    for (const each of part.xml.descendants("a:p", "p:text", "p:cNvPr", "a:hlinkClick")) {
      // The description of a chart repeats its title.
      const isCopy =
        each.ancestor("mc:Fallback", "cx:txPr") || (each.name === "p:cNvPr" && each.ancestor("p:graphicFrame"));
      const chosen = isCopy ? this.uncounted : replacer;
      if (each.name === "a:p") replaceInParagraph(each, chosen);
      else if (each.name === "p:text") [each.text = ""] = chosen.replace([each.text]);
      else this.inAttributes(each, ["descr", "title", "tooltip"], chosen);
    }
    const edited = part.xml.name.endsWith(":chartSpace") && replaceInChart(part, replacer, this.uncounted, this.warn);
    for (const { id, type, uri, target, external, part: to } of part.relationships) {
      if (to && OWNED.has(type)) {
        if (type !== "notesSlide" || this.reach.notes)
          this.inPart(to, type === "diagramDrawing" ? this.uncounted : replacer);
      } else if (to && /^(oleObject|package|tags)$/.test(type) && to !== edited) {
        this.trace(to, type === "tags" ? "data that an add-in keeps" : "an embedded object");
      } else if (external && this.holds(target)) {
        const isShown = texts.some((text) => text.includes(target.replace(/^(mailto:|https?:\/\/)|\/$/g, "")));
        if (!isShown && !this.reach.links)
          this.warn(`the address ${shown(target)} is unchanged. Give links: true to change addresses too.`);
        else {
          part.unlink(id);
          part.link(uri, (isShown ? this.uncounted : replacer).replace([target])[0] ?? target, id);
        }
      }
    }
  }

  private holds(text: string): boolean {
    return this.rules.some(({ find }) => text.includes(find));
  }

  /** Warns if a part that can't be edited has one of the texts. */
  private trace(part: Part, what: string): void {
    const stored = part.bytes();
    const contents = isZip(stored) ? Package.open(stored, part.name).parts.map((each) => each.bytes()) : [stored];
    const found = this.rules.find(
      ({ find }) =>
        find.length >= LEAST_TRACED &&
        contents.some((bytes) =>
          [Buffer.from(find), Buffer.from(find, "utf16le")].some((spelt) => asBuffer(bytes).includes(spelt)),
        ),
    );
    if (found) this.warn(`${shown(found.find)} is still in ${what} (${part.name}), which can't be edited here.`);
  }
}
