export async function buildRunner(): Promise<string[]> {
  return [];
}
