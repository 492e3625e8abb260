/** The value, or null. Don't print it, return it or write it to a file. */
export function get(name: string): Promise<string | null>;
