import type { Browser, LaunchOptions } from "playwright-core";

/** Chromium obeys only the last such list, so ours has to repeat all that Playwright turns off. */
const PLAYWRIGHT_DISABLES = [
  ...["AimEnabled", "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"],
  ...["HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "ThirdPartyStoragePartitioning"],
  ...["AvoidCorsURLLoaderRestartOnRedirect", "AvoidUnnecessaryBeforeUnloadCheckSync", "TcpPortRandomizationWin"],
  ...["DestroyProfileOnBrowserClose", "LensOverlay", "MediaRouter", "PaintHolding"],
  ...["SuppressFullscreenFromUnfocusedView", "msEdgeUpdateLaunchServicesPreferredVersion", "msForceBrowserSignIn"],
];
/** Pages for an address bar that nobody sees, and a renderer in reserve. They double the cost of a new context. */
const UNSEEN = [
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "PreloadTopChromeWebUI"],
  "SpareRendererForSitePerProcess",
];

const FLAGS = [
  // Neither of these would go through a proxy. Builds differ in the name of the second.
  "--disable-quic",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  // An error page would send its request again, unasked.
  "--disable-auto-reload",
  "--disable-gpu",
  `--disable-features=${[...PLAYWRIGHT_DISABLES, ...UNSEEN]}`,
];

/** Starts Chromium with no traffic but TCP, and with none of the host's variables but its search paths. */
export function launchChromium(
  { chromium }: typeof import("playwright-core"),
  { args = [], env, ...options }: LaunchOptions,
): Promise<Browser> {
  const { PATH, LD_LIBRARY_PATH } = process.env;
  return chromium.launch({
    ...options,
    args: [...FLAGS, ...args],
    env: { PATH, LD_LIBRARY_PATH, ...env },
    // Chromium won't start as root with its own sandbox on.
    chromiumSandbox: process.getuid?.() !== 0,
  });
}
