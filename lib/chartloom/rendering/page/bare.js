// Runs first in a bare realm, which has no page. It lends the little of one that most chart code needs. Whatever asks
// for more fails, and is run again in a frame.
function furnishBareRealm(find) {
  "use strict";
  // Nothing is left by which code could run after its row has ended, or could hide an `import` from the check for it.
  const KEPT = /^(Object|Function|Array|Number|Boolean|String|Symbol|BigInt|Date|RegExp|JSON|Math|Intl|Map|Set|WeakMap|WeakSet|Proxy|Reflect|Iterator|\w*Error|\w+Array|ArrayBuffer|parse\w+|is(NaN|Finite)|\w+codeURI\w*|Infinity|NaN|undefined|globalThis|structuredClone)$/;
  for (const name of Object.getOwnPropertyNames(globalThis)) if (!KEPT.test(name)) delete globalThis[name];
  for (const kind of [function () {}, function* () {}, async function () {}, async function* () {}]) {
    Object.defineProperty(Object.getPrototypeOf(kind), "constructor", { value: undefined });
  }
  delete globalThis.Function;

  const refuse = () => {
    throw new TypeError("this needs a page");
  };
  const only = (known) => new Proxy(known, { get: (_, name) => (name in known ? known[name] : refuse()), set: (_, name, value) => (name in known ? Reflect.set(known, name, value) : refuse()) });
  const elementAt = (place) => only({ dataset: { place }, style: only({ width: "", height: "" }) });
  const elements = {};
  const lookUp = (how) => (name) => {
    const place = find(how, name);
    return place === null ? refuse() : (elements[place] ??= elementAt(place));
  };
  globalThis.window = globalThis.self = globalThis;
  globalThis.document = only({
    getElementById: lookUp("getElementById"),
    querySelector: lookUp("querySelector"),
    createElement: () => elementAt(undefined),
    addEventListener: refuse,
  });
}
