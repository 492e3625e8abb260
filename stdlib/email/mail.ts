import type { Address } from "./api.js";

/** An attachment as its format gives it. The name is the sender's, so it is not safe to use. */
export interface MailPart {
  name: string;
  contentType: string;
  contentId: string | undefined;
  content: Uint8Array;
}

/** What both formats are read into. */
export interface Mail {
  format: "eml" | "msg";
  subject: string;
  from: Address | undefined;
  to: Address[];
  cc: Address[];
  bcc: Address[];
  replyTo: Address[];
  date: string | undefined;
  messageId: string | undefined;
  headers: Record<string, string>;
  text: string | undefined;
  html: string | undefined;
  parts: MailPart[];
  /** What could not be read. */
  faults: string[];
}

export const EML_TYPE = "message/rfc822";
export const MSG_TYPE = "application/vnd.ms-outlook";

export function mailAddressOf(name: string | undefined, address = ""): Address {
  return { ...(name && name !== address && { name }), address };
}
