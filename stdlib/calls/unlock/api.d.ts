/** Writes a decrypted copy of a password-protected PDF, xlsx, docx, pptx or zip file, and returns `output`. */
export function unlock(input: string, output: string, options: { password: string }): Promise<string>;
