import { child, children, type XmlElement } from "../../xml/tree.js";
import { isOn, outOfGroup, type Placement, placementOf, points } from "./geometry.js";
import { type Inheritance, type TextBody, textBodyOf } from "./text.js";

type Maybe = XmlElement | undefined;

interface Cell {
  element: XmlElement;
  body: TextBody;
  columnSpan: number;
  rowSpan: number;
  /** It lies under a neighbour that spans it. */
  merged: boolean;
}

export interface Table {
  widths: number[];
  /** A row grows past its height to hold its text. */
  rows: Array<{ height: number; cells: Cell[] }>;
}

/** Something on a slide, in the slide's coordinates. A group gives its members. */
export interface Shape extends Placement {
  kind: "shape" | "picture" | "table" | "chart" | "diagram" | "object";
  element: XmlElement;
  /** The part that holds it. */
  part: string;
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
  table: Table | undefined;
}

/** What a part's shapes take their defaults from. */
export interface Sources {
  part: string;
  layout: Maybe;
  master: Maybe;
  /** The presentation's `defaultTextStyle`. */
  defaults: Maybe;
  fonts: Maybe;
}

const FRAMED = { tbl: "table", chart: "chart", relIds: "diagram" } as const;

function placeholderOf(shape: XmlElement): XmlElement["attributes"] | undefined {
  return child(shape.children[0], "nvPr", "ph")?.attributes;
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
function ancestryOf(shape: XmlElement, { layout, master }: Sources): Maybe[] {
  const [own, role] = [placeholderOf(shape), roleOf(shape)];
  if (!own) return [shape];
  const offered = (root: Maybe): XmlElement[] => child(root, "cSld", "spTree")?.children.filter(placeholderOf) ?? [];
  const alike = (each: XmlElement): boolean => masterRole(roleOf(each)) === masterRole(role);
  const inLayout = offered(layout).filter(alike);
  const parent = inLayout.find((each) => placeholderOf(each)?.idx === own.idx) ?? inLayout[0];
  return [shape, parent, offered(master).find(alike)];
}

/** The nearest statement of a fill or a line's fill, or else the shape's style. */
function paintOf(holders: Maybe[], styled: Maybe): Maybe {
  const stated = holders.flatMap((each) => each?.children ?? []).find(({ name }) => name.endsWith("Fill"));
  if (stated) return stated.name === "noFill" ? undefined : stated;
  return styled?.attributes.idx === "0" ? undefined : styled;
}

function tableOf(table: XmlElement, inheritance: Inheritance): Table {
  const cellOf = (element: XmlElement): Cell => ({
    element,
    body: textBodyOf(child(element, "txBody"), inheritance, child(element, "tcPr")),
    columnSpan: Number(element.attributes.gridSpan) || 1,
    rowSpan: Number(element.attributes.rowSpan) || 1,
    merged: isOn(element.attributes.hMerge) || isOn(element.attributes.vMerge),
  });
  return {
    widths: children(child(table, "tblGrid"), "gridCol").map(({ attributes }) => points(attributes.w)),
    rows: children(table, "tr").map((row) => ({
      height: points(row.attributes.h),
      cells: children(row, "tc").map(cellOf),
    })),
  };
}

function kindOf(element: XmlElement): Shape["kind"] {
  if (element.name === "sp" || element.name === "cxnSp") return "shape";
  if (element.name === "pic") return "picture";
  const content = child(element, "graphic", "graphicData")?.children[0];
  return FRAMED[content?.name as keyof typeof FRAMED] ?? "object";
}

function shapeOf(element: XmlElement, groups: XmlElement[], sources: Sources): Shape {
  const ancestry = ancestryOf(element, sources);
  const looks = ancestry.map((each) => child(each, "spPr"));
  const transform = [child(element, "xfrm"), ...looks.map((each) => child(each, "xfrm"))].find(Boolean);
  const lift = (inner: Placement, group: XmlElement): Placement => outOfGroup(inner, child(group, "grpSpPr", "xfrm"));
  const labels = [element, ...groups].map((each) => child(each.children[0], "cNvPr")?.attributes ?? {});
  const [kind, role] = [kindOf(element), roleOf(element)];
  const styled = kind === "shape" && role && /^(title|body)$/.exec(masterRole(role))?.[0];
  const inheritance = {
    bodies: kind === "shape" ? ancestry.slice(1).map((each) => child(each, "txBody")) : [],
    styles: [styled ? child(sources.master, "txStyles", `${styled}Style`) : undefined, sources.defaults],
    fonts: sources.fonts,
  };
  const lines = looks.map((each) => child(each, "ln"));
  const table = child(element, "graphic", "graphicData", "tbl");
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
    hidden: labels.some(({ hidden }) => isOn(hidden)),
    role,
    fill: element.name === "sp" ? paintOf(looks, child(element, "style", "fillRef")) : undefined,
    outlined: paintOf(lines, child(element, "style", "lnRef")) !== undefined,
    body: textBodyOf(child(element, "txBody"), inheritance),
    table: table && tableOf(table, inheritance),
  };
}

/** The shapes of an `spTree`, back to front. */
export function shapesIn(tree: Maybe, sources: Sources, groups: XmlElement[] = []): Shape[] {
  return (tree?.children ?? []).flatMap((element) => {
    if (element.name === "grpSp") return shapesIn(element, sources, [element, ...groups]);
    if (element.name === "AlternateContent") return shapesIn(element.children[0], sources, groups);
    return /^(sp|cxnSp|pic|graphicFrame|contentPart)$/.test(element.name) ? shapeOf(element, groups, sources) : [];
  });
}
