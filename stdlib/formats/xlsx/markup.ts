export function isOn(flag: string | undefined): boolean {
  return flag === "1" || flag === "true";
}
