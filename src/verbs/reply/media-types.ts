import { extname } from "../../vfs/paths.js";

const OFFICE = "application/vnd.openxmlformats-officedocument";

/** The formats that the modules read and write. */
const MEDIA_TYPES: Record<string, string> = {
  ".avif": "image/avif",
  ".csv": "text/csv",
  ".docx": `${OFFICE}.wordprocessingml.document`,
  ".eml": "message/rfc822",
  ".flac": "audio/flac",
  ".gif": "image/gif",
  ".gz": "application/gzip",
  ".html": "text/html",
  ".ics": "text/calendar",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".js": "text/javascript",
  ".json": "application/json",
  ".m4a": "audio/mp4",
  ".md": "text/markdown",
  ".mov": "video/quicktime",
  ".mp3": "audio/mpeg",
  ".mp4": "video/mp4",
  ".msg": "application/vnd.ms-outlook",
  ".ods": "application/vnd.oasis.opendocument.spreadsheet",
  ".ogg": "audio/ogg",
  ".pdf": "application/pdf",
  ".png": "image/png",
  ".pptx": `${OFFICE}.presentationml.presentation`,
  ".svg": "image/svg+xml",
  ".tar": "application/x-tar",
  ".tgz": "application/gzip",
  ".tiff": "image/tiff",
  ".tif": "image/tiff",
  ".tsv": "text/tab-separated-values",
  ".txt": "text/plain",
  ".vtt": "text/vtt",
  ".wav": "audio/wav",
  ".webm": "video/webm",
  ".webp": "image/webp",
  ".xls": "application/vnd.ms-excel",
  ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.12",
  ".xlsx": `${OFFICE}.spreadsheetml.sheet`,
  ".xml": "application/xml",
  ".zip": "application/zip",
};

export function mediaTypeOf(path: string): string {
  return MEDIA_TYPES[extname(path).toLowerCase()] ?? "application/octet-stream";
}

/** With its dot, or "" for a type that we don't know. */
export function extensionFor(mediaType: string): string {
  const bare = mediaType.replace(/\s*;.*/, "").toLowerCase();
  return Object.keys(MEDIA_TYPES).find((extension) => MEDIA_TYPES[extension]?.toLowerCase() === bare) ?? "";
}
