/** How many characters two texts have in common at their starts. Each comes cut into words or characters. */
export function sharedLength(one: readonly string[], other: readonly string[]): number {
  const differs = one.findIndex((piece, at) => piece !== other[at]);
  return (differs === -1 ? one : one.slice(0, differs)).join("").length;
}
