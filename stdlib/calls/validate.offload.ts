import type { Finding } from "../../src/support/findings.js";
import type { Source } from "../formats/inputs.js";
import { Package } from "../formats/opc/package.js";
import { packageFindings } from "../formats/opc/validate/findings.js";

export function validate(path: string, { bytes, maxFileBytes }: Source): Finding[] {
  return packageFindings(Package.open(bytes, path, maxFileBytes));
}
