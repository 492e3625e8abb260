/** Whether a theme's font is a family's name, such as "Georgia", and not a file. */
export function isFontName(font: unknown): font is string & { isName: true } {
  return typeof font === "string" && !/\/|\.(?:ttf|otf|ttc|woff2?)$/i.test(font);
}
