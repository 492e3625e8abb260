const MAX_FRAMES = 10;

/** The files of the current run's script. No other frame is ever shown. */
export const scriptFiles = new Set<string>();

let probe: { fromScript: boolean } | undefined;

/** Node falls back on this realm's `prepareStackTrace` for an error of any context. */
export function installStackTraces(): void {
  Error.stackTraceLimit = 0;
  Error.prepareStackTrace = (error, contextSites): string => {
    // The array is the context's, so its methods may be a script's.
    const sites = Array.from({ length: contextSites.length }, (_, index) => contextSites[index] as NodeJS.CallSite);
    if (probe) {
      probe.fromScript = isOwn(sites.find((site) => site.getFileName()));
      return "";
    }
    // A frame in what the compiler puts before the first line has no line.
    const own = sites.filter((site) => isOwn(site) && site.getLineNumber());
    const frames = [...new Set(own.map(frameOf))].slice(0, MAX_FRAMES);
    return [Error.prototype.toString.call(error), ...frames].join("\n");
  };
}

/** Whether the innermost frame with a file, among those captured on `site`, is the script's. */
export function isScript(site: object): boolean {
  probe = { fromScript: false };
  try {
    void (site as Error).stack;
    return probe.fromScript;
  } finally {
    probe = undefined;
  }
}

function isOwn(site: NodeJS.CallSite | undefined): boolean {
  return scriptFiles.has(site?.getFileName() ?? "");
}

function frameOf(site: NodeJS.CallSite): string {
  const place = `${site.getFileName()}:${site.getLineNumber()}:${site.getColumnNumber()}`;
  const name = site.getFunctionName();
  return name ? `    at ${name} (${place})` : `    at ${place}`;
}
