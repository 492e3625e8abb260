/** Makes every source of randomness give the same series in each render. */
export function replaceRandomness(): void {
  let state = 0x9e3779b9;
  // Marsaglia's xorshift.
  const next = (): number => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const below = (limit: number): number => Math.floor(next() * limit);
  Math.random = next;
  Object.assign(crypto, {
    getRandomValues(array: ArrayBufferView): ArrayBufferView {
      const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
      bytes.set(bytes.map(() => below(256)));
      return array;
    },
    randomUUID: (): string => "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => below(16).toString(16)),
  });
}
