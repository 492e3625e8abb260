// Code names XML by our own prefix for each namespace, such as `w:p`, whichever prefix a file gives it.

const OPEN = "http://schemas.openxmlformats.org";
const STRICT = "http://purl.oclc.org/ooxml";
const MICROSOFT = "http://schemas.microsoft.com/office";

/** Each namespace's URI and, where it has one, its URI in the strict form of the standard. */
const NAMESPACES: Readonly<Record<string, readonly [uri: string, strict?: string]>> = {
  xml: ["http://www.w3.org/XML/1998/namespace"],
  xsi: ["http://www.w3.org/2001/XMLSchema-instance"],
  types: [`${OPEN}/package/2006/content-types`],
  rels: [`${OPEN}/package/2006/relationships`],
  cp: [`${OPEN}/package/2006/metadata/core-properties`],
  dc: ["http://purl.org/dc/elements/1.1/"],
  dcterms: ["http://purl.org/dc/terms/"],
  ep: [`${OPEN}/officeDocument/2006/extended-properties`, `${STRICT}/officeDocument/extendedProperties`],
  op: [`${OPEN}/officeDocument/2006/custom-properties`, `${STRICT}/officeDocument/customProperties`],
  vt: [`${OPEN}/officeDocument/2006/docPropsVTypes`, `${STRICT}/officeDocument/docPropsVTypes`],
  ds: [`${OPEN}/officeDocument/2006/customXml`, `${STRICT}/officeDocument/customXml`],
  mc: [`${OPEN}/markup-compatibility/2006`],
  r: [`${OPEN}/officeDocument/2006/relationships`, `${STRICT}/officeDocument/relationships`],
  m: [`${OPEN}/officeDocument/2006/math`, `${STRICT}/officeDocument/math`],
  encryption: [`${MICROSOFT}/2006/encryption`],
  password: [`${MICROSOFT}/2006/keyEncryptor/password`],

  a: [`${OPEN}/drawingml/2006/main`, `${STRICT}/drawingml/main`],
  c: [`${OPEN}/drawingml/2006/chart`, `${STRICT}/drawingml/chart`],
  cdr: [`${OPEN}/drawingml/2006/chartDrawing`, `${STRICT}/drawingml/chartDrawing`],
  dgm: [`${OPEN}/drawingml/2006/diagram`, `${STRICT}/drawingml/diagram`],
  tbl: [`${OPEN}/drawingml/2006/table`, `${STRICT}/drawingml/table`],
  pic: [`${OPEN}/drawingml/2006/picture`, `${STRICT}/drawingml/picture`],
  a14: [`${MICROSOFT}/drawing/2010/main`],
  a16: [`${MICROSOFT}/drawing/2014/main`],
  asvg: [`${MICROSOFT}/drawing/2016/SVG/main`],
  c14: [`${MICROSOFT}/drawing/2007/8/2/chart`],
  c15: [`${MICROSOFT}/drawing/2012/chart`],
  c16: [`${MICROSOFT}/drawing/2014/chart`],
  cx: [`${MICROSOFT}/drawing/2014/chartex`],
  dsp: [`${MICROSOFT}/drawing/2008/diagram`],
  v: ["urn:schemas-microsoft-com:vml"],
  o: ["urn:schemas-microsoft-com:office:office"],
  xv: ["urn:schemas-microsoft-com:office:excel"],
  w10: ["urn:schemas-microsoft-com:office:word"],

  x: [`${OPEN}/spreadsheetml/2006/main`, `${STRICT}/spreadsheetml/main`],
  xdr: [`${OPEN}/drawingml/2006/spreadsheetDrawing`, `${STRICT}/drawingml/spreadsheetDrawing`],
  x14: [`${MICROSOFT}/spreadsheetml/2009/9/main`],
  x14ac: [`${MICROSOFT}/spreadsheetml/2009/9/ac`],
  x15: [`${MICROSOFT}/spreadsheetml/2010/11/main`],
  xda: [`${MICROSOFT}/spreadsheetml/2017/dynamicarray`],
  xm: [`${MICROSOFT}/excel/2006/main`],
  xr: [`${MICROSOFT}/spreadsheetml/2014/revision`],
  xtc: [`${MICROSOFT}/spreadsheetml/2018/threadedcomments`],

  w: [`${OPEN}/wordprocessingml/2006/main`, `${STRICT}/wordprocessingml/main`],
  wp: [`${OPEN}/drawingml/2006/wordprocessingDrawing`, `${STRICT}/drawingml/wordprocessingDrawing`],
  w14: [`${MICROSOFT}/word/2010/wordml`],
  w15: [`${MICROSOFT}/word/2012/wordml`],
  w16cid: [`${MICROSOFT}/word/2016/wordml/cid`],
  w16cex: [`${MICROSOFT}/word/2018/wordml/cex`],
  w16du: [`${MICROSOFT}/word/2023/wordml/word16du`],
  w16se: [`${MICROSOFT}/word/2015/wordml/symex`],
  wp14: [`${MICROSOFT}/word/2010/wordprocessingDrawing`],
  wpc: [`${MICROSOFT}/word/2010/wordprocessingCanvas`],
  wpg: [`${MICROSOFT}/word/2010/wordprocessingGroup`],
  wps: [`${MICROSOFT}/word/2010/wordprocessingShape`],

  p: [`${OPEN}/presentationml/2006/main`, `${STRICT}/presentationml/main`],
  p14: [`${MICROSOFT}/powerpoint/2010/main`],
  p15: [`${MICROSOFT}/powerpoint/2012/main`],
  p188: [`${MICROSOFT}/powerpoint/2018/8/main`],
};

const KEYS = new Map(Object.entries(NAMESPACES).flatMap(([key, uris]) => uris.map((uri) => [uri, key] as const)));

/** Our prefix for a namespace. One that we have none for is `{its URI}`, and no namespace is empty. */
export function namespaceKey(uri: string): string {
  return KEYS.get(uri) ?? (uri && `{${uri}}`);
}

/** The reverse of `namespaceKey`. It is undefined for a prefix that a file used and never declared. */
export function namespaceUri(key: string, strict = false): string | undefined {
  if (key === "" || key.startsWith("{")) return key.slice(1, -1);
  const uris = Object.hasOwn(NAMESPACES, key) ? NAMESPACES[key] : undefined;
  return (strict ? uris?.[1] : undefined) ?? uris?.[0];
}

/** A namespace's URI in the strict form of the standard. One that has no such form stays as it is. */
export function strictUri(uri: string): string {
  return namespaceUri(namespaceKey(uri), true) ?? uri;
}

export function isStrict(uri: string): boolean {
  return uri.startsWith(STRICT);
}

/** A name's prefix, or empty, and the rest of it. */
export function splitName(name: string): [prefix: string, local: string] {
  const colon = name.lastIndexOf(":");
  return [colon === -1 ? "" : name.slice(0, colon), name.slice(colon + 1)];
}
