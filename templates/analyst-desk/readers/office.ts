// Office packages are read here with a zip library and an XML parser, sharing no code with what wrote them.
import { posix } from "node:path";
import { DOMParser, type Element, onErrorStopParsing } from "@xmldom/xmldom";
import JSZip from "jszip";

export interface Part {
  path: string;
  root: Element;
  /** The parts that this one refers to, by the last word of the relationship's type, such as "chart". */
  related(type: string): Promise<Part[]>;
  /** The part that an element's r:id names. */
  follow(element: Element): Promise<Part>;
}

export function all(parent: Element | undefined, name: string): Element[] {
  return Array.from(parent?.getElementsByTagNameNS("*", name) ?? []);
}

export function childrenOf(parent: Element | undefined): Element[] {
  return Array.from(parent?.childNodes ?? []).filter((node): node is Element => node.nodeType === node.ELEMENT_NODE);
}

/** The package's main part, whose root element must have this name. */
export async function openPackage(bytes: Uint8Array, rootName: string): Promise<Part> {
  const zip = await JSZip.loadAsync(bytes, { checkCRC32: true });
  const parse = async (path: string): Promise<Element> => {
    const text = await zip.file(path)?.async("string");
    if (text === undefined) throw new Error(`the package lacks ${path}`);
    const parser = new DOMParser({ onError: onErrorStopParsing });
    return parser.parseFromString(text.trimStart(), "text/xml").documentElement as Element;
  };
  const linked = async (from: string, matches: (link: Element) => boolean): Promise<Part[]> => {
    const list = posix.join(posix.dirname(from), "_rels", `${posix.basename(from)}.rels`);
    const links = zip.file(list) ? all(await parse(list), "Relationship").filter(matches) : [];
    const pathOf = (link: Element): string =>
      posix.resolve("/", posix.dirname(from), link.getAttribute("Target") ?? "");
    return Promise.all(links.map((link) => open(pathOf(link).slice(1))));
  };
  const related = (from: string, type: string): Promise<Part[]> =>
    linked(from, (link) => posix.basename(link.getAttribute("Type") ?? "") === type);
  const open = async (path: string): Promise<Part> => ({
    path,
    root: await parse(path),
    related: (type) => related(path, type),
    async follow({ attributes }) {
      const id = Array.from(attributes).find(({ prefix, localName }) => prefix && localName === "id")?.value;
      const [part] = await linked(path, (link) => link.getAttribute("Id") === id);
      if (!part) throw new Error(`${path} refers to ${id}, which is not in the package`);
      return part;
    },
  });
  const [main] = await related("", "officeDocument");
  if (main?.root.localName !== rootName) throw new Error(`the package holds no ${rootName}`);
  return main;
}

/** A line for each paragraph and each table row, with tabs between cells. Word and PowerPoint name these alike. */
export function linesOf(element: Element): string[] {
  if (element.localName === "p") return [textOf(element)];
  if (element.localName === "tr") return [all(element, "tc").map(textOfCell).join("\t")];
  return childrenOf(element).flatMap(linesOf).filter(Boolean);
}

const textOfCell = (cell: Element): string => linesOf(cell).join(" ");

function textOf(element: Element): string {
  if (element.localName === "t") return element.textContent ?? "";
  if (element.localName === "br" || element.localName === "tab") return " ";
  return childrenOf(element).map(textOf).join("");
}
