// ECMA-376 document encryption, as set out in Microsoft's [MS-OFFCRYPTO].
import { createDecipheriv, createHmac, hash } from "node:crypto";
import cfb from "cfb";
import { asBuffer } from "../../../src/support/bytes.js";
import type { XmlElement } from "../xml/element.js";
import { parseXml } from "../xml/parse.js";
import { unsupported, wrongPassword } from "./errors.js";

interface Locked {
  path: string;
  /** The `EncryptionInfo` stream, after its version and flags. */
  info: Buffer;
  /** The `EncryptedPackage` stream: the package's size in 8 bytes, then the ciphertext. */
  payload: Buffer;
  password: string;
}

const AES_BLOCK = 16;
const SEGMENT = 4096;
const STANDARD_SPINS = 50_000;
/** The most that the specification allows. Office uses 100,000. */
const MAX_SPINS = 10_000_000;
/** AES-128, AES-192 and AES-256, as CryptoAPI numbers them. */
const STANDARD_CIPHERS = [0x660e, 0x660f, 0x6610];
/** The constants that make a separate key or vector for each purpose. */
const PURPOSE = {
  verifier: "fea7d2763b4b9e79",
  verifierHash: "d7aa0f6d3061344e",
  key: "146e0be7abacd0d6",
  hmacKey: "5fb2ad010cb9e1f6",
  hmacValue: "a0677f02b22c8433",
};

function digest(algorithm: string, ...parts: Buffer[]): Buffer {
  return hash(algorithm, Buffer.concat(parts), "buffer");
}

function counter(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

function stretch(algorithm: string, salt: Buffer, password: string, spins: number): Buffer {
  const state = Buffer.concat([counter(0), digest(algorithm, salt, Buffer.from(password, "utf16le"))]);
  for (let spin = 0; spin < spins; spin++) {
    state.writeUInt32LE(spin);
    hash(algorithm, state, "buffer").copy(state, 4);
  }
  return state.subarray(4);
}

function fitted(bytes: Buffer, length: number): Buffer {
  return Buffer.concat([bytes, Buffer.alloc(Math.max(0, length - bytes.length), 0x36)], length);
}

/** CBC with a vector, ECB without. */
function decipher(key: Buffer, vector: Buffer | null, data: Buffer): Buffer {
  const cipher = createDecipheriv(`aes-${key.length * 8}-${vector ? "cbc" : "ecb"}`, key, vector);
  return cipher.setAutoPadding(false).update(data);
}

function decryptStandard({ path, info, payload, password }: Locked): Buffer {
  const header = info.subarray(4, 4 + info.readUInt32LE(0));
  if (!STANDARD_CIPHERS.includes(header.readUInt32LE(8))) throw unsupported(path, "a cipher other than AES");
  const verifier = info.subarray(4 + header.length);
  const seed = digest("sha1", stretch("sha1", verifier.subarray(4, 20), password, STANDARD_SPINS), counter(0));
  const halves = [0x36, 0x5c].map((pad) => {
    const block = Buffer.alloc(64).map((_, at) => pad ^ (seed[at] ?? 0));
    return hash("sha1", block, "buffer");
  });
  const key = Buffer.concat(halves).subarray(0, header.readUInt32LE(16) / 8);
  const expected = decipher(key, null, verifier.subarray(40, 72)).subarray(0, 20);
  if (!digest("sha1", decipher(key, null, verifier.subarray(20, 36))).equals(expected)) throw wrongPassword(path);
  return decipher(key, null, payload.subarray(8));
}

function binary(element: XmlElement, name: string): Buffer {
  return Buffer.from(element.attributes[name] ?? "", "base64");
}

function settingsOf(element: XmlElement, path: string): { algorithm: string; salt: Buffer; keyBytes: number } {
  const { cipherAlgorithm, cipherChaining, hashAlgorithm = "", keyBits } = element.attributes;
  const algorithm = hashAlgorithm.toLowerCase().replace("-", "");
  if (
    cipherAlgorithm !== "AES" ||
    cipherChaining !== "ChainingModeCBC" ||
    !/^(sha(1|256|384|512)|md5)$/.test(algorithm)
  ) {
    throw unsupported(path, "a cipher other than AES with SHA");
  }
  if (!/^(128|192|256)$/.test(keyBits ?? "")) throw new Error("its key size is not one of AES's");
  return { algorithm, salt: binary(element, "saltValue"), keyBytes: Number(keyBits) / 8 };
}

/** The key to the contents, which is stored encrypted under the password. */
function agileKey(root: XmlElement, { path, password }: Locked): Buffer {
  const element = root.descendants("password:encryptedKey")[0];
  if (!element) throw unsupported(path, "a certificate");
  const { algorithm, salt, keyBytes } = settingsOf(element, path);
  const spins = Number(element.attributes.spinCount);
  if (!(spins <= MAX_SPINS)) throw new Error(`it asks for more than ${MAX_SPINS} rounds of hashing`);
  const stretched = stretch(algorithm, salt, password, spins);
  const open = (purpose: string, name: string): Buffer => {
    const key = fitted(digest(algorithm, stretched, Buffer.from(purpose, "hex")), keyBytes);
    return decipher(key, fitted(salt, AES_BLOCK), binary(element, name));
  };
  const found = digest(algorithm, open(PURPOSE.verifier, "encryptedVerifierHashInput").subarray(0, salt.length));
  const expected = open(PURPOSE.verifierHash, "encryptedVerifierHashValue").subarray(0, found.length);
  if (!found.equals(expected)) throw wrongPassword(path);
  return open(PURPOSE.key, "encryptedKeyValue");
}

function decryptAgile(locked: Locked): Buffer {
  const root = parseXml(locked.info.toString());
  const keyData = root.child("encryption:keyData");
  if (!keyData) throw new Error("its description of the cipher is missing");
  const { algorithm, salt, keyBytes } = settingsOf(keyData, locked.path);
  const key = agileKey(root, locked).subarray(0, keyBytes);
  const open = (block: Buffer, data: Buffer): Buffer =>
    decipher(key, fitted(digest(algorithm, salt, block), AES_BLOCK), data);

  for (const integrity of root.all("encryption:dataIntegrity")) {
    const part = (purpose: string, name: string): Buffer =>
      open(Buffer.from(purpose, "hex"), binary(integrity, name)).subarray(0, digest(algorithm).length);
    const found = createHmac(algorithm, part(PURPOSE.hmacKey, "encryptedHmacKey")).update(locked.payload).digest();
    if (!found.equals(part(PURPOSE.hmacValue, "encryptedHmacValue"))) {
      throw new Error("the password is right, but the contents don't match their checksum");
    }
  }
  const data = locked.payload.subarray(8);
  const segments = Array.from({ length: Math.ceil(data.length / SEGMENT) }, (_, index) =>
    open(counter(index), data.subarray(index * SEGMENT, (index + 1) * SEGMENT)),
  );
  return Buffer.concat(segments);
}

/** The package inside a password-protected xlsx, docx or pptx file. */
export function decryptOffice(bytes: Uint8Array, path: string, password: string): Uint8Array {
  const container = cfb.read(asBuffer(bytes), { type: "buffer" });
  const [info, payload] = ["EncryptionInfo", "EncryptedPackage"].map((name) => cfb.find(container, name)?.content);
  if (!payload) throw new Error("its contents are missing");
  if (!info) throw unsupported(path, "rights management");
  const [versioned, stored] = [Buffer.from(info), Buffer.from(payload)];
  const minorVersion = versioned.readUInt16LE(2);
  if (minorVersion !== 2 && minorVersion !== 4) throw unsupported(path, "a third party's encryption");
  const decrypt = minorVersion === 4 ? decryptAgile : decryptStandard;
  const plain = decrypt({ path, info: versioned.subarray(8), payload: stored, password });
  const size = stored.readUInt32LE(0);
  if (plain.length < size) throw new Error("its end is missing");
  return plain.subarray(0, size);
}
