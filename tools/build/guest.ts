export async function buildGuestBundles(): Promise<string[]> {
  return [];
}
