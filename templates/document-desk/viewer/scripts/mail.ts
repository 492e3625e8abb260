import { type Address, describe, extract } from "env:email";

const spelt = (people: Address[]): string =>
  people.map(({ name, address }) => (name ? `${name} <${address}>` : address)).join(", ");

/** A message as plain text. */
export default async function mail({ path }: { path: string }): Promise<string> {
  const { attachments } = await describe(path);
  const { from, to, cc, date, subject, text } = await extract(path, { dir: "/tmp/attachments" });
  const fields = {
    From: from && spelt([from]),
    To: spelt(to),
    Cc: spelt(cc),
    Date: date?.replace(/T(\d\d:\d\d).*Z$/, " $1 UTC"),
    Subject: subject,
    Attached: attachments.map(({ name }) => name).join(", "),
  };
  return [...Object.entries(fields).flatMap(([name, value]) => (value ? `${name}: ${value}` : [])), "", text].join(
    "\n",
  );
}
