import { posix } from "node:path";
import { embeddable, openImage, type TreeFile } from "../../image/open.js";
import type { Panel } from "./fitting.js";
import { type Attachment, type Drawn, label, rectangle } from "./markup.js";

/** Pixels along the longer side: sharp on a 4K screen. */
const KEPT_PIXELS = 3200;
/** A small picture is enlarged only until a pixel is this many points. */
const COARSEST = 1.5;

/** A picture, upright and in its own proportions, as PNG or JPEG, which every reader of decks can show. */
export async function picturePanel(file: TreeFile, warnings: Set<string>): Promise<Panel> {
  const opened = await openImage(file);
  const { metadata, width, height, notes } = opened;
  for (const note of notes) warnings.add(note);
  const vector = metadata.format === "svg";
  const extension = metadata.format === "jpeg" ? "jpeg" : "png";
  const attachment: Attachment = { type: "image", extension, bytes: await embeddable(file, opened, KEPT_PIXELS) };
  return {
    kind: "figure",
    fits: () => true,
    draw(room) {
      const scale = Math.min(room.width / width, room.height / height, vector ? Infinity : COARSEST);
      const size = { width: width * scale, height: height * scale };
      const frame = { x: room.x + (room.width - size.width) / 2, y: room.y + (room.height - size.height) / 2, ...size };
      const picture: Drawn = (id, link) => `<p:pic><p:nvPicPr>${label(id, "picture", posix.basename(file.path))}
<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr/></p:nvPicPr>
<p:blipFill><a:blip r:embed="${link(attachment)}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill><p:spPr>${rectangle(frame)}</p:spPr></p:pic>`;
      return { shapes: [picture] };
    },
  };
}
