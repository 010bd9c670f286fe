// Starts the page, says why if it cannot, and then arranges for it to work offline.
// This is a classic script because a sandboxed frame may be unable to load modules.

(async () => {
  const { glue = "", wasm = "" } = document.currentScript?.dataset ?? {};
  const isSandboxed = window.origin === "null";
  const worksOffline = !isSandboxed && window.top === window && "serviceWorker" in navigator;

  /** @param {string} message */
  function explain(message) {
    const notice = document.getElementById("loading");
    if (!notice) return;
    notice.textContent = message;
    notice.className = "fatal";
    notice.role = "alert";
  }

  async function startFromModule() {
    const { default: init } = await import(glue);
    await init({ module_or_path: wasm });
  }

  /** Without an origin, a module or a fetch needs CORS headers, but a classic script does not. */
  async function startFromClassicScript() {
    await new Promise((onload, onerror) => {
      const script = document.createElement("script");
      document.head.append(Object.assign(script, { src: "sandboxed.js", onload, onerror }));
    });
    await Reflect.get(window, "wavefitSandboxed").start();
  }

  /** Caches this release, or switches to a newer one that an earlier visit downloaded. */
  async function keepReleaseOffline() {
    const { serviceWorker } = navigator;
    if (serviceWorker.controller) serviceWorker.oncontrollerchange = () => location.reload();
    // Any sooner, the download would delay the first result and a switch would stall in Chrome.
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    const registration = await serviceWorker.getRegistration();
    if (registration?.active) registration.waiting?.postMessage("take over");
    else await serviceWorker.register("sw.js");
  }

  if (typeof WebAssembly === "undefined") {
    explain(
      "wavefit needs WebAssembly, which is missing or turned off in this browser. " +
        "Allow it for this page, or use a current Firefox, Chrome, Edge or Safari.",
    );
    return;
  }

  try {
    await (isSandboxed ? startFromModule().catch(startFromClassicScript) : startFromModule());
  } catch (error) {
    explain(
      error instanceof WebAssembly.CompileError
        ? "This browser would not run wavefit's WebAssembly. The browser may be too old, " +
            "or the site's content security policy may lack 'wasm-unsafe-eval'."
        : "wavefit could not be downloaded. Check your connection and reload the page.",
    );
    throw error;
  }
  // A browser may refuse, as in a private window, and the page is complete without it.
  if (worksOffline) await keepReleaseOffline().catch(() => {});
})();
