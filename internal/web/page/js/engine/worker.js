// A web worker. It is sent the compiled engine, and then requests. It answers each with the reply and the
// memory that it holds, or with the reason why the engine died. It is not a module, because Go's loader is a plain script.

/** @type {any} */
const scope = self;
// A calculator in one file has the loader in this same script.
if (!scope.Go) scope.importScripts('../../wasm_exec.js');

// As on the server. Left alone, WebAssembly would take four times as much, and a phone would close the page.
const MOST_MEMORY = 1 << 30;
// Each browser has its own words for these.
const SIGNS = { stack: /stack|recursion/i, memory: /memory/i };

/** @type {Promise<WebAssembly.Memory>} */
let started;

/** @param {unknown} cause */
function report(cause) {
  const [died] = Object.entries(SIGNS).find(([, sign]) => sign.test(String(cause))) ?? ['unknown'];
  scope.postMessage({ died });
}

/**
 * @param {WebAssembly.Module} module
 * @returns {Promise<WebAssembly.Memory>}
 */
async function start(module) {
  const go = new scope.Go();
  const imports = go.importObject.gojs;
  const afterGrowing = imports['runtime.resetMemoryDataView'];
  imports['runtime.resetMemoryDataView'] = (/** @type {number} */ stackPointer) => {
    if (memory.buffer.byteLength > MOST_MEMORY) throw new RangeError('out of memory');
    afterGrowing(stackPointer);
  };
  const instance = await WebAssembly.instantiate(module, go.importObject);
  const memory = /** @type {WebAssembly.Memory} */ (instance.exports.mem);
  go.run(instance).then(report, report);
  return memory;
}

// The engine may also die when one of its timers wakes it.
scope.onerror = (/** @type {string} */ message) => {
  report(message);
  return true;
};

scope.onmessage = async (/** @type {MessageEvent} */ { data }) => {
  if (typeof data !== 'string') {
    started = start(data);
    return;
  }
  try {
    const memory = await started;
    scope.savantAnswer(data, (/** @type {string} */ reply) => scope.postMessage({ reply, memory: memory.buffer.byteLength }));
  } catch (error) {
    report(error);
  }
};
