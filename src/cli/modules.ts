import type { Adapter } from "foundry-workbench";
import * as stdlib from "foundry-workbench/stdlib";

/** The modules that need no grant, whether or not they work on this machine. */
export function standardModules(): Adapter[] {
  return [
    ...[stdlib.documents(), stdlib.spreadsheets(), stdlib.slides(), stdlib.charts(), stdlib.images(), stdlib.render()],
    ...[stdlib.ocr(), stdlib.archives(), stdlib.email(), stdlib.media(), stdlib.motion(), stdlib.unlock()],
    stdlib.sql(),
  ];
}
