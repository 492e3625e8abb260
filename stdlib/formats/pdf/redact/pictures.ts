import {
  PDFBool,
  type PDFDict,
  type PDFDocument,
  PDFNumber,
  type PDFObject,
  PDFObjectParser,
  PDFRawStream,
  PDFStream,
} from "@cantoo/pdf-lib";
import { loadSharp } from "../../image/raster.js";
import { type Box, inverse, type Matrix, transformed } from "../read/geometry.js";
import { dictAt, key, repacked, textAt } from "../syntax/objects.js";
import type { StreamOperation } from "../syntax/operations.js";
import { probe } from "./probe.js";

/** Rows from the top, with 1 channel for grey or 3 for colour. */
interface Samples {
  width: number;
  height: number;
  channels: 1 | 3;
  data: Uint8Array;
}

/** Bytes to a pixel, by PDFium's number for a bitmap's format. */
const PIXEL_BYTES = [0, 1, 3, 4, 4];
const JPEG_QUALITY = 92;
/** What describes the old samples, or may be another copy of them. */
const STALE = ["Decode", "Alternates", "Metadata", "OPI", "SMaskInData", "Mask", "SMask", "Matte"];
const INLINE_NAMES: Readonly<Record<string, string>> = {
  ...{
    BPC: "BitsPerComponent",
    CS: "ColorSpace",
    D: "Decode",
    DP: "DecodeParms",
    F: "Filter",
    H: "Height",
    W: "Width",
    IM: "ImageMask",
  },
  ...{ G: "DeviceGray", RGB: "DeviceRGB", CMYK: "DeviceCMYK", I: "Indexed" },
  ...{
    AHx: "ASCIIHexDecode",
    A85: "ASCII85Decode",
    LZW: "LZWDecode",
    Fl: "FlateDecode",
    RL: "RunLengthDecode",
    CCF: "CCITTFaxDecode",
    DCT: "DCTDecode",
  },
};

/** A picture that is written in a content stream, as one that stands alone. */
export function inlinePicture(
  doc: PDFDocument,
  { operands, data = "" }: StreamOperation,
  stream: string,
  resources: PDFDict | undefined,
): PDFStream {
  const entries = operands.map(({ kind, text, start, end }) =>
    kind === "name" && INLINE_NAMES[text] ? `/${INLINE_NAMES[text]}` : stream.slice(start, end),
  );
  const source = Buffer.from(`<< /Subtype /Image ${entries.join(" ")} >>`, "latin1");
  const dict = PDFObjectParser.forBytes(source, doc.context).parseObject() as PDFDict;
  const space = dictAt(resources, "ColorSpace")?.get(key(textAt(dict, "ColorSpace") ?? ""));
  if (space) dict.set(key("ColorSpace"), space);
  return PDFRawStream.of(dict, Buffer.from(data, "latin1"));
}

const isStencil = ({ dict }: PDFStream): boolean => dict.lookup(key("ImageMask")) === PDFBool.True;

/** A stencil's own bits are read as black and white. */
function samplesOf(doc: PDFDocument, picture: PDFStream): Promise<Samples> {
  const plain = picture.clone();
  for (const name of ["SMask", "Mask", "OC"]) plain.dict.delete(key(name));
  if (isStencil(picture)) {
    for (const name of ["ImageMask", "Decode"]) plain.dict.delete(key(name));
    plain.dict.set(key("ColorSpace"), key("DeviceGray"));
    plain.dict.set(key("BitsPerComponent"), PDFNumber.of(1));
  }
  return probe(
    doc,
    { sort: "XObject", resources: [plain], content: "/R0 Do" },
    ({ engine: { c, runtime } }, [object]) => {
      const bitmap = object ? c.FPDFImageObj_GetBitmap(object.handle) : 0;
      if (!bitmap) throw new Error("a picture under the words can't be read");
      const [width, height, stride] = [
        c.FPDFBitmap_GetWidth(bitmap),
        c.FPDFBitmap_GetHeight(bitmap),
        c.FPDFBitmap_GetStride(bitmap),
      ];
      const [start, size] = [c.FPDFBitmap_GetBuffer(bitmap), PIXEL_BYTES[c.FPDFBitmap_GetFormat(bitmap)] as number];
      const [channels, heap] = [size === 1 ? 1 : 3, runtime.HEAPU8] as const;
      const data = new Uint8Array(width * height * channels);
      for (let y = 0, to = 0; y < height; y++) {
        for (let from = start + y * stride, x = 0; x < width; x++, from += size) {
          // PDFium has blue first.
          for (let channel = channels - 1; channel >= 0; channel--) data[to++] = heap[from + channel] as number;
        }
      }
      c.FPDFBitmap_Destroy(bitmap);
      return { width, height, channels, data };
    },
  );
}

function packedBits({ width, height, data }: Samples): Uint8Array {
  const stride = Math.ceil(width / 8);
  const bits = new Uint8Array(stride * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) if (data[y * width + x]) (bits[y * stride + (x >> 3)] as number) |= 0x80 >> (x & 7);
  }
  return bits;
}

/** A copy of a picture that is blank within some boxes of the page. So are its masks, which may hold the same shapes. */
export async function blanked(
  doc: PDFDocument,
  picture: PDFStream,
  matrix: Matrix,
  boxes: readonly Box[],
): Promise<PDFStream> {
  const samples = await samplesOf(doc, picture);
  const { width, height, channels, data } = samples;
  for (const box of boxes) {
    const { left, right, bottom, top } = transformed(box, inverse(matrix));
    const [first, last] = [Math.max(0, Math.floor(left * width)), Math.min(width, Math.ceil(right * width))];
    for (
      let y = Math.max(0, Math.floor((1 - top) * height));
      y < Math.min(height, (1 - bottom) * height) && first < last;
      y++
    ) {
      data.fill(0, (y * width + first) * channels, (y * width + last) * channels);
    }
  }
  const isBilevel = channels === 1 && data.every((sample) => sample === 0 || sample === 255);
  const isPhoto = !isBilevel && /DCT|JPX/.test(String(picture.dict.lookup(key("Filter"))));
  let copy = repacked(doc.context, isPhoto ? "" : isBilevel ? packedBits(samples) : data, picture.dict);
  if (isPhoto) {
    const image = (await loadSharp())(data, { raw: { width, height, channels }, limitInputPixels: false });
    copy = PDFRawStream.of(
      copy.dict,
      await image
        .toColourspace(channels === 1 ? "b-w" : "srgb")
        .jpeg({ quality: JPEG_QUALITY })
        .toBuffer(),
    );
    copy.dict.set(key("Filter"), key("DCTDecode"));
  }
  const entries: Record<string, PDFObject> = { Width: PDFNumber.of(width), Height: PDFNumber.of(height) };
  if (!isStencil(picture)) {
    for (const name of STALE) copy.dict.delete(key(name));
    entries.ColorSpace = key(channels === 1 ? "DeviceGray" : "DeviceRGB");
    entries.BitsPerComponent = PDFNumber.of(isBilevel ? 1 : 8);
  }
  for (const name of ["SMask", "Mask"]) {
    const mask = picture.dict.lookup(key(name));
    if (mask instanceof PDFStream) entries[name] = doc.context.register(await blanked(doc, mask, matrix, boxes));
  }
  for (const [name, value] of Object.entries(entries)) copy.dict.set(key(name), value);
  return copy;
}
