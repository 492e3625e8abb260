import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { escapeXml } from "../../formats/xml/escape.js";

type Setting = [path: string, name: string, value: string | number | boolean];
/** `template` is a URL scheme, or a pattern that starts with a quoted URL. */
type Provider = [template: string, service: string];

/** Most of a first start goes on copying presets and, for a version newer than the profile's, on testing its graphics. */
const ALREADY_SET_UP: Setting[] = [
  ["Setup/Office", "ooSetupInstCompleted", true],
  ["Setup/Product", "ooSetupLastVersion", "9999.0"],
];
/** LibreOffice starts twice unless a profile's extensions were registered by its own build, so both get this id. */
const BUILD_ID = "workbench";

const SETTINGS: Setting[] = [
  ["Office.Common/Security/Scripting", "DisableMacrosExecution", true],
  ["Office.Common/Security/Scripting", "MacroSecurityLevel", 3],
  ["Office.Common/Security/Scripting", "DisableActiveContent", true],
  ["Office.Common/Security/Scripting", "BlockUntrustedRefererLinks", true],
  // "Never", which each program numbers differently.
  ["Office.Writer/Content/Update", "Link", 2],
  ["Office.Calc/Content/Update", "Link", 1],
  // So that page 4 is slide 4.
  ["Office.Common/Filter/PDF/Export", "ExportHiddenSlides", true],
];

/** Beside its own files, the only URL schemes that LibreOffice is left with a way to open. None reaches a network. */
const PROVIDERS = {
  "vnd.sun.star.hier": "HierarchyContentProvider",
  "vnd.sun.star.pkg": "PackageContentProvider",
  "vnd.sun.star.zip": "PackageContentProvider",
  "vnd.sun.star.expand": "ExpandContentProvider",
  "vnd.sun.star.tdoc": "TransientDocumentsContentProvider",
};

function property(name: string, value: unknown): string {
  return `<prop oor:name="${name}" oor:op="fuse"><value>${value}</value></prop>`;
}

function provider([template, service]: Provider, index: number): string {
  const properties = [
    property("ServiceName", `com.sun.star.ucb.${service}`),
    property("URLTemplate", escapeXml(template)),
    property("Arguments", ""),
  ];
  return `<node oor:name="Provider${index}" oor:op="replace">${properties.join("")}</node>`;
}

export function itemsOf(settings: readonly Setting[]): string {
  return settings
    .map(([path, name, value]) => `<item oor:path="/org.openoffice.${path}">${property(name, value)}</item>`)
    .join("\n");
}

/** A profile's items with which LibreOffice runs no macro, and opens only these files and what is in these folders. */
export function confinedTo(...paths: string[]): string {
  const files = paths.map((path): Provider => [`"${pathToFileURL(path).href}"([/?#].*)?`, "FileContentProvider"]);
  const providers = [...files, ...Object.entries(PROVIDERS)];
  return `${itemsOf(SETTINGS)}
<item oor:path="/org.openoffice.ucb.Configuration/ContentProviders/Local/SecondaryKeys">
<node oor:name="Office" oor:op="replace"><node oor:name="ProviderData">${providers.map(provider).join("")}</node></node>
</item>`;
}

/** A profile's item with which no picture is taken for an SVG, whose links LibreOffice opens by a way of its own. */
export const WITHOUT_SVG = `<item oor:path="/org.openoffice.TypeDetection.GraphicFilter/Filters"><node oor:name="svg_Import" oor:op="remove"/></item>`;

/** Writes a profile into a folder, and gives the arguments that start LibreOffice with it. */
export async function writeProfile(folder: string, items: string): Promise<string[]> {
  const registry = `<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">${itemsOf(ALREADY_SET_UP)}${items}</oor:items>`;
  await mkdir(join(folder, "user/extensions"), { recursive: true });
  await writeFile(join(folder, "user/extensions/buildid"), BUILD_ID);
  await writeFile(join(folder, "user/registrymodifications.xcu"), registry);
  const { href } = pathToFileURL(folder);
  // It can't start unless it can open its folders of extensions.
  const extensions = [`-env:BUNDLED_EXTENSIONS=${href}/bundled`, `-env:UNO_SHARED_PACKAGES_CACHE=${href}/shared`];
  const variables = [`-env:UserInstallation=${href}`, `-env:buildid=${BUILD_ID}`, ...extensions];
  return [...variables, "--headless", "--norestore", "--nolockcheck"];
}
