import type { Part } from "../../opc/package.js";
import type { XmlElement } from "../../xml/element.js";
import { isTrue } from "../../xml/values.js";
import { outOfGroup, placementOf, points, type ShapePlacement } from "./geometry.js";
import { type Inheritance, type TextBody, textBodyOf } from "./text.js";

type Maybe = XmlElement | undefined;

export interface TableCell {
  element: XmlElement;
  body: TextBody;
  columnSpan: number;
  rowSpan: number;
  /** It lies under a neighbour that spans it. */
  merged: boolean;
}

export interface SlideGrid {
  widths: number[];
  /** A row grows past its height to hold its text. */
  rows: Array<{ height: number; cells: TableCell[] }>;
}

/** Something on a slide, in the slide's coordinates. A group gives its members. */
export interface Shape extends ShapePlacement {
  kind: "shape" | "picture" | "table" | "chart" | "diagram" | "object";
  element: XmlElement;
  /** The part that holds it. */
  part: Part;
  /** Its own id, and those of the groups that it is in. */
  ids: string[];
  name: string;
  /** False if neither it nor its placeholder says where it is. */
  placed: boolean;
  hidden: boolean;
  /** Its placeholder's type, such as `title`, `body`, `obj` or `sldNum`. */
  role: string | undefined;
  /** The element that fills it: a `solidFill`, `gradFill`, `blipFill`, `pattFill` or `fillRef`. */
  fill: Maybe;
  outlined: boolean;
  body: TextBody;
  table: SlideGrid | undefined;
}

/** What a part's shapes take their defaults from. */
export interface ShapeSources {
  part: Part;
  layout: Maybe;
  master: Maybe;
  /** The presentation's `defaultTextStyle`. */
  defaults: Maybe;
  fonts: Maybe;
}

const FRAMED = { "a:tbl": "table", "c:chart": "chart", "cx:chart": "chart", "dgm:relIds": "diagram" } as const;

export function placeholderOf(shape: XmlElement): XmlElement["attributes"] | undefined {
  return shape.children[0]?.child("p:nvPr", "p:ph")?.attributes;
}

function roleOf(shape: XmlElement): string | undefined {
  const placeholder = placeholderOf(shape);
  return placeholder && (placeholder.type === "ctrTitle" ? "title" : (placeholder.type ?? "obj"));
}

/** A master has only these five placeholders. */
function masterRole(role: string | undefined): string {
  return role && /^(title|dt|ftr|sldNum)$/.test(role) ? role : "body";
}

/** The shape, then the placeholders that it inherits from. */
function ancestryOf(shape: XmlElement, { layout, master }: ShapeSources): Maybe[] {
  const [own, role] = [placeholderOf(shape), roleOf(shape)];
  if (!own) return [shape];
  const offered = (root: Maybe): XmlElement[] =>
    root?.child("p:cSld", "p:spTree")?.children.filter(placeholderOf) ?? [];
  const alike = (each: XmlElement): boolean => masterRole(roleOf(each)) === masterRole(role);
  const inLayout = offered(layout).filter(alike);
  const parent = inLayout.find((each) => placeholderOf(each)?.idx === own.idx) ?? inLayout[0];
  return [shape, parent, offered(master).find(alike)];
}

/** The nearest statement of a fill or a line's fill, or else the shape's style. */
function paintOf(holders: Maybe[], styled: Maybe): Maybe {
  const stated = holders.flatMap((each) => each?.children ?? []).find(({ name }) => name.endsWith("Fill"));
  if (stated) return stated.name === "a:noFill" ? undefined : stated;
  return styled?.attributes.idx === "0" ? undefined : styled;
}

function tableOf(table: XmlElement, inheritance: Inheritance): SlideGrid {
  const cellOf = (element: XmlElement): TableCell => ({
    element,
    body: textBodyOf(element.child("a:txBody"), inheritance, element.child("a:tcPr")),
    columnSpan: Number(element.attributes.gridSpan) || 1,
    rowSpan: Number(element.attributes.rowSpan) || 1,
    merged: isTrue(element.attributes.hMerge) || isTrue(element.attributes.vMerge),
  });
  return {
    widths: (table.child("a:tblGrid")?.all("a:gridCol") ?? []).map(({ attributes }) => points(attributes.w)),
    rows: table.all("a:tr").map((row) => ({
      height: points(row.attributes.h),
      cells: row.all("a:tc").map(cellOf),
    })),
  };
}

export function graphicDataOf(element: XmlElement): Maybe {
  return element.child("a:graphic", "a:graphicData");
}

function kindOf(element: XmlElement): Shape["kind"] {
  if (element.name === "p:sp" || element.name === "p:cxnSp") return "shape";
  if (element.name === "p:pic") return "picture";
  const content = graphicDataOf(element)?.children[0];
  return FRAMED[content?.name as keyof typeof FRAMED] ?? "object";
}

export function shapeOf(element: XmlElement, groups: XmlElement[], sources: ShapeSources): Shape {
  const ancestry = ancestryOf(element, sources);
  const looks = ancestry.map((each) => each?.child("p:spPr"));
  const transform = [element.child("p:xfrm"), ...looks.map((each) => each?.child("a:xfrm"))].find(Boolean);
  const lift = (inner: ShapePlacement, group: XmlElement): ShapePlacement =>
    outOfGroup(inner, group.child("p:grpSpPr", "a:xfrm"));
  const labels = [element, ...groups].map((each) => each.children[0]?.child("p:cNvPr")?.attributes ?? {});
  const [kind, role] = [kindOf(element), roleOf(element)];
  const styled = kind === "shape" && role && /^(title|body)$/.exec(masterRole(role))?.[0];
  const inheritance = {
    bodies: kind === "shape" ? ancestry.slice(1).map((each) => each?.child("p:txBody")) : [],
    styles: [styled ? sources.master?.child("p:txStyles", `p:${styled}Style`) : undefined, sources.defaults],
    fonts: sources.fonts,
  };
  const lines = looks.map((each) => each?.child("a:ln"));
  const table = graphicDataOf(element)?.child("a:tbl");
  const { frame, rotation } = groups.reduce(lift, placementOf(transform));
  return {
    frame,
    rotation,
    kind,
    element,
    part: sources.part,
    ids: labels.map(({ id = "" }) => id),
    name: labels[0]?.name ?? "",
    placed: transform !== undefined,
    hidden: labels.some(({ hidden }) => isTrue(hidden)),
    role,
    fill: element.name === "p:sp" ? paintOf(looks, element.child("p:style", "a:fillRef")) : undefined,
    outlined: paintOf(lines, element.child("p:style", "a:lnRef")) !== undefined,
    body: textBodyOf(element.child("p:txBody"), inheritance),
    table: table && tableOf(table, inheritance),
  };
}

/** The shapes of an `spTree`, back to front. */
export function shapesIn(tree: Maybe, sources: ShapeSources, groups: XmlElement[] = []): Shape[] {
  return (tree?.children ?? []).flatMap((element) => {
    if (element.name === "p:grpSp") return shapesIn(element, sources, [element, ...groups]);
    if (element.name === "mc:AlternateContent") return shapesIn(element.children[0], sources, groups);
    return /^p:(sp|cxnSp|pic|graphicFrame|contentPart)$/.test(element.name) ? shapeOf(element, groups, sources) : [];
  });
}
