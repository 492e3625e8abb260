export interface Address {
  name?: string;
  address: string;
}

export interface Attachment {
  /** Safe as a file name, and distinct within the message. */
  name: string;
  bytes: number;
  contentType: string;
  /** A picture that the HTML body shows, such as a logo or a pasted screenshot. */
  inline: boolean;
}

export interface Summary {
  path: string;
  format: "eml" | "msg";
  bytes: number;
  subject: string;
  from?: Address;
  to: Address[];
  cc: Address[];
  /** ISO, in UTC. A date that can't be read stays as it was written. */
  date?: string;
  messageId?: string;
  attachments: Attachment[];
  textCharacters: number;
  hasHtml: boolean;
  /** What is missing or left out, and how to get it. */
  note?: string;
}

export interface Message extends Summary {
  bcc: Address[];
  replyTo: Address[];
  /** The body, made from the HTML if there is no plain one. */
  text: string;
  html?: string;
  /** By lower-case name. A repeated header has a line for each value. */
  headers: Record<string, string>;
  dir: string;
  /** Those that were saved. */
  attachments: Array<Attachment & { path: string; contentId?: string }>;
}

/** Reads an .eml or Outlook .msg file, and writes nothing. */
export function describe(path: string): Promise<Summary>;

/** Reads a message and saves its attachments. A forwarded message is saved as an .eml or .msg file. */
export function extract(
  path: string,
  options?: {
    /** By default "/inbox/a.attachments" for "/inbox/a.eml". A different file that is there is never replaced. */
    dir?: string;
    /** A glob over attachment names, in any letter case, such as "*.{pdf,zip}". */
    include?: string;
    /** Save inline pictures too. */
    inline?: boolean;
  },
): Promise<Message>;
