import { posix } from "node:path";
import { percentage } from "../../drawing/paint.js";
import { embeddable, openImage, type TreeFile } from "../../image/open.js";
import type { Part } from "../../opc/package.js";
import { element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import type { Frame } from "../read/geometry.js";
import type { Panel } from "./fitting.js";
import { label, rectangleGeometry } from "./markup.js";

/** A picture that is upright, as PNG or JPEG, which every reader of decks can show. */
export interface SlidePicture {
  name: string;
  bytes: Uint8Array;
  format: "png" | "jpeg";
  width: number;
  height: number;
  vector: boolean;
}

/** Pixels along the longer side: sharp on a 4K screen. */
const KEPT_PIXELS = 3200;
/** A small picture is enlarged only until a pixel is this many points. */
const COARSEST = 1.5;

export async function slidePicture(file: TreeFile, warnings: Set<string>): Promise<SlidePicture> {
  const opened = await openImage(file);
  const { metadata, width, height, notes } = opened;
  for (const note of notes) warnings.add(note);
  const bytes = await embeddable(file, opened, KEPT_PIXELS);
  const format = metadata.format === "jpeg" ? "jpeg" : "png";
  return { name: posix.basename(file.path), bytes, format, width, height, vector: metadata.format === "svg" };
}

/** The largest frame in the picture's proportions, in the middle of the room. */
export function frameWithin(room: Frame, { width, height }: SlidePicture, mostScale = Infinity): Frame {
  const scale = Math.min(room.width / width, room.height / height, mostScale);
  const size = { width: width * scale, height: height * scale };
  return { x: room.x + (room.width - size.width) / 2, y: room.y + (room.height - size.height) / 2, ...size };
}

/** What shows a picture in a frame. Where their proportions differ, its edges are cropped. */
export function pictureFill(slide: Part, picture: SlidePicture, frame: Frame, name = "p:blipFill"): XmlElement {
  const excess = picture.width / picture.height / (frame.width / frame.height) || 1;
  const cut = percentage((1 - Math.min(excess, 1 / excess)) / 2);
  return element(name, {}, [
    element("a:blip", { "r:embed": slide.addImage(picture.bytes, picture.format).id }),
    cut > 0 && element("a:srcRect", excess > 1 ? { l: cut, r: cut } : { t: cut, b: cut }),
    element("a:stretch", {}, element("a:fillRect")),
  ]);
}

export function pictureElement(slide: Part, picture: SlidePicture, frame: Frame): XmlElement {
  return xml`<p:pic><p:nvPicPr>${label("picture", picture.name)}<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr>
    <p:nvPr/></p:nvPicPr>${pictureFill(slide, picture, frame)}<p:spPr>${rectangleGeometry(frame)}</p:spPr></p:pic>`;
}

/** The whole of a picture, in its own proportions. */
export function picturePanel(picture: SlidePicture): Panel {
  return {
    kind: "picture",
    fits: () => true,
    draw(room) {
      const frame = frameWithin(room, picture, picture.vector ? Infinity : COARSEST);
      return { shapes: [(slide) => pictureElement(slide, picture, frame)] };
    },
  };
}
