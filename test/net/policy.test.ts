import { localBrowser } from "foundry-workbench/execution";
import { fetchFiles } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { isPublicAddress } from "../../src/net/dial.js";
import { NetworkPolicy } from "../../src/net/policy.js";

// These tests only classify text: nothing is resolved or dialled.
const allows = (options, url) =>
  new NetworkPolicy("test", { allowedDomains: ["*"], ...options }).check(new URL(url), "GET").then(
    () => true,
    () => false,
  );

test("only addresses that are routed on the internet are public", () => {
  const others =
    `0.0.0.0 0.1.2.3 10.1.2.3 100.64.0.1 127.0.0.1 127.9.9.9 169.254.1.1 172.16.0.1 172.31.255.255 192.0.0.8
    192.0.2.1 192.168.1.1 198.18.0.1 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1
    ::ffff:127.0.0.1 ::ffff:a00:1 ::ffff:0:a00:1 64:ff9b::a00:1 64:ff9b:1::1 100::1 2001::1 2001:db8::1 2002:a00:1::
    fc00::1 fd12::1 fe80::1 fe80::1%eth0 fec0::1 ff02::1 4000::1 0x7f.1 010.0.0.1 name.test`.split(/\s+/);
  expect(others.filter(isPublicAddress)).toEqual([]);
  const routed = ["93.184.216.34", "172.32.0.1", "100.128.0.1", "2606:2800:220:1::1"];
  expect(routed.filter(isPublicAddress)).toEqual(routed);
});

test.for([
  [{}, "https://a.test/", true],
  [{ allowedDomains: [] }, "https://a.test/", false],
  [{ allowedDomains: ["A.test"] }, "https://a.TEST.:8443/", true],
  [{ allowedDomains: ["a.test"] }, "https://www.a.test/", false],
  [{ allowedDomains: ["*.a.test"] }, "https://x.y.a.test/", true],
  [{ allowedDomains: ["*.a.test"] }, "https://a.test/", false],
  [{ allowedDomains: ["*.a.test"] }, "https://nota.test/", false],
  [{ allowedDomains: ["bücher.test"] }, "https://xn--bcher-kva.test/", true],
  [{ allowedDomains: ["a.test"], blockedDomains: ["a.test"] }, "https://a.test/", false],
  [{ blockedDomains: ["a.test"] }, "https://a.test../", false],
  [{ blockedDomains: ["a.test"], privateNetworkOrigins: ["https://a.test"] }, "https://a.test/", false],
  [{ allowedOrigins: ["https://a.test:443/"] }, "https://a.test/x", true],
  [{ allowedOrigins: ["https://a.test"] }, "http://a.test/", false],
  [{ allowedOrigins: ["https://a.test"] }, "https://a.test:444/", false],
  [{ allowedOrigins: ["https://a.test"], allowedDomains: ["b.test"] }, "https://a.test/", false],
  [{ authorize: async () => true }, "https://a.test/", true],
  [{ authorize: () => "yes" }, "https://a.test/", false],
  [{ authorize: () => Promise.reject(new Error("down")) }, "https://a.test/", false],
  [{}, "https://me:pw@a.test/", false],
  [{}, "file:///a.txt", false],
  [{}, "data:,a", false],
])("%j and %s give %s", async ([options, url, allowed]) => {
  expect(await allows(options, url)).toBe(allowed);
});

test.for([
  { allowedDomains: "a.test" },
  { allowedDomains: null },
  { blockedDomains: ["https://a.test"] },
  { blockedDomains: [".a.test"] },
  { blockedDomains: ["a.*"] },
  { allowedOrigins: ["a.test"] },
  { allowedOrigins: ["https://a.test/v1"] },
  { privateNetworkOrigins: ["http://*.a.test"] },
  { authorize: true },
])("a rule that could not work is refused: %j", (options: any) => {
  expect(() => new NetworkPolicy("test", options)).toThrow(`test: ${Object.keys(options)[0]}`);
});

test.each([[fetchFiles], [localBrowser]])("the open network must be chosen: %#", (make: any) => {
  for (const options of [undefined, { blockedDomains: ["a.test"] }, { privateNetworkOrigins: ["http://127.0.0.1:1"] }])
    expect(() => make(options)).toThrow('allowedDomains: ["*"]');
});
