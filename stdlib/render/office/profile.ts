const SETTINGS: ReadonlyArray<[path: string, name: string, value: string | number | boolean]> = [
  ["Office.Common/Security/Scripting", "DisableMacrosExecution", true],
  ["Office.Common/Security/Scripting", "MacroSecurityLevel", 3],
  ["Office.Common/Security/Scripting", "DisableActiveContent", true],
  ["Office.Common/Security/Scripting", "BlockUntrustedRefererLinks", true],
  // "Never", which each program numbers differently.
  ["Office.Writer/Content/Update", "Link", 2],
  ["Office.Calc/Content/Update", "Link", 1],
  // So that page 4 is slide 4.
  ["Office.Common/Filter/PDF/Export", "ExportHiddenSlides", true],
  // Skips the work, and the restart, of a first start.
  ["Setup/Office", "ooSetupInstCompleted", true],
];

/** The only URL schemes that LibreOffice is left with a way to open. None reaches a network. */
const PROVIDERS = {
  file: "FileContentProvider",
  "vnd.sun.star.hier": "HierarchyContentProvider",
  "vnd.sun.star.pkg": "PackageContentProvider",
  "vnd.sun.star.zip": "PackageContentProvider",
  "vnd.sun.star.expand": "ExpandContentProvider",
  "vnd.sun.star.tdoc": "TransientDocumentsContentProvider",
};

function property(name: string, value: unknown): string {
  return `<prop oor:name="${name}" oor:op="fuse"><value>${value}</value></prop>`;
}

function provider([scheme, service]: [string, string]): string {
  const properties = [
    property("ServiceName", `com.sun.star.ucb.${service}`),
    property("URLTemplate", scheme),
    property("Arguments", ""),
  ];
  return `<node oor:name="${scheme}" oor:op="replace">${properties.join("")}</node>`;
}

/** The text of a profile's `user/registrymodifications.xcu`. */
export const PROFILE = `<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
${SETTINGS.map(([path, name, value]) => `<item oor:path="/org.openoffice.${path}">${property(name, value)}</item>`).join("\n")}
<item oor:path="/org.openoffice.ucb.Configuration/ContentProviders/Local/SecondaryKeys">
<node oor:name="Office" oor:op="replace"><node oor:name="ProviderData">${Object.entries(PROVIDERS).map(provider).join("")}</node></node>
</item>
</oor:items>
`;
