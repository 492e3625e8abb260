import { homedir } from "node:os";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { escapeRegExp } from "../../support/patterns.js";

const SYSTEM_FOLDERS = ["/usr", "/opt", "/etc", "/var", "/proc", "/nix", "/snap", "/Applications"];

/**
 * Cuts each host path in a message down to its last name. A host path is one below a system folder, the home folder,
 * or one of `places`: folders, and modules, which stand for the project that they are installed in.
 */
export function hideHostPaths(message: string, places: readonly string[]): string {
  const roots = [...places.map(rootOf), homedir(), dirname(process.execPath), ...SYSTEM_FOLDERS]
    .filter((root) => dirname(root) !== root)
    .flatMap((root) => [root, encodeURI(root)])
    .sort((a, b) => b.length - a.length)
    .map(escapeRegExp);
  const paths = new RegExp(`(?:file://|(?<![\\w./-]))(?:${roots.join("|")})(?![\\w-])([\\\\/][^\\s'"):,]*)?`, "g");
  return message
    .replace(paths, (_path, rest = "") => rest.split(/[\\/]/).at(-1) || "(host folder)")
    .replace(/(?:file:\/\/)?\/[^\s'"(]*\/node_modules\//g, "");
}

function rootOf(place: string): string {
  if (!place.startsWith("file:")) return place;
  return dirname(fileURLToPath(place)).replace(/[\\/](node_modules[\\/].*|dist)$/, "");
}
