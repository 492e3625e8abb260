/** Each format's first bytes, as Latin-1 text. */
const SIGNATURES = {
  png: /^\x89PNG/,
  jpeg: /^\xff\xd8\xff/,
  gif: /^GIF8[79]a/,
  webp: /^RIFF.{4}WEBP/s,
  tiff: /^(II[*+]\0|MM\0[*+])/,
  avif: /^.{4}ftyp(avi[fs]|m[is]f1(.{4}){1,6}avi[fs])/s,
  heic: /^.{4}ftyp(hei[cxms]|hev[cx]|m[is]f1)/s,
  bmp: /^BM.{4}\0{4}/s,
  svg: /^(\xef\xbb\xbf)?(\s|<\?[^>]*>|<!--([^-]|-(?!->))*-->|<!DOCTYPE svg[^[>]*(\[[^\]]*\]\s*)?>)*<svg[\s>:]/,
} as const;

export type ImageKind = keyof typeof SIGNATURES;

/** Room for an SVG's licence comment. */
const PEEKED_BYTES = 4096;

export const IMAGE_EXTENSIONS = [".png", ".jpg", ".jpeg", ".gif", ".webp", ".tif", ".tiff", ".avif", ".svg"];

/** What kind of image bytes hold. It only peeks. HEIC and BMP are known so that they can be refused by name. */
export function imageKind(bytes: Uint8Array): ImageKind | undefined {
  const head = Buffer.from(bytes.subarray(0, PEEKED_BYTES)).toString("latin1");
  return (Object.keys(SIGNATURES) as ImageKind[]).find((kind) => SIGNATURES[kind].test(head));
}
