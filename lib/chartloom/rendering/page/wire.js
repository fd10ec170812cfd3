// How values cross between a row's realm and the page's: as JSON text only, so neither holds an object of the other.
function makeWire(numberOf, functionOf) {
  "use strict";
  const TAG = "\u0000";
  const { parse, stringify } = JSON;

  function pack(key, value) {
    if (typeof value === "number") return Number.isFinite(value) ? value : { [TAG]: "number", value: `${value}` };
    if (typeof value === "function") return numberOf && { [TAG]: "function", value: numberOf(value) };
    if (typeof value === "string" && this[key] instanceof Date) return { [TAG]: "date", value: +this[key] };
    return ArrayBuffer.isView(value) ? Array.from(value) : value;
  }

  function unpack(key, value) {
    if (key === "__proto__") return undefined;
    if (value === null || typeof value !== "object" || !value[TAG]) return value;
    if (value[TAG] === "function") return functionOf(+value.value);
    return value[TAG] === "date" ? new Date(value.value) : Number(value.value);
  }

  return { send: (value) => stringify({ value }, pack), receive: (text) => parse(text, unpack).value };
}

// The same code draws the same picture every time.
function seedRandom() {
  "use strict";
  let state = 20240229;
  Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
}
