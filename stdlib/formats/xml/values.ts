/** An attribute of XML Schema's boolean type. */
export function isTrue(flag: string | undefined): boolean {
  return flag === "1" || flag === "true";
}
