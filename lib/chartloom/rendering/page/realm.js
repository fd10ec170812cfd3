// Runs a row's code in a realm of its own, which is dropped with the row.
//
// One kind is the window of a frame that has been taken out of the page: it has no parent, loads nothing, stores
// nothing and runs no timers. The other is a ShadowRealm, which has no page at all and is ten times as quick to make.
"use strict";

const guestWith = (furnish) => `"use strict"; (askPage, ...rest) => (${startGuest})(askPage, ${makeWire}, ${seedRandom}, ${furnish}, ...rest)`;
const FRAME_GUEST = guestWith(null), BARE_GUEST = guestWith(furnishBareRealm);
const PURE_HELPERS = /^((format|time|number|color|dataTool)\.\w+|graphic\.clip(Rect|Points)ByRect)$/;
const SCRIPT_TYPES = /^(|module|(text|application)\/(java|ecma)script)$/i;
const layoutFrame = document.body.appendChild(document.createElement("iframe")); // no script ever runs in it

const suitsBareRealm = (code) => typeof ShadowRealm === "function" && !/\bimport\s*[(/.<-]/.test(code);

// Gives the charts that the code set up, each with its options and its place, and the maps that it registered.
function runCode(code, width, height, isBare) {
  if (!/^\s*</.test(code)) return runScripts(code, null, width, height, isBare);
  layoutFrame.style.cssText = `width:${width}px;height:${height}px;border:0`;
  const shown = layoutFrame.contentDocument;
  try {
    const [scripts, places] = layOut(code, shown);
    const { charts, maps } = runScripts(scripts, shown, width, height, isBare);
    return { maps, charts: charts.map((chart) => ({ ...chart, place: places[+chart.place] })) };
  } finally {
    shown.documentElement.replaceWith(shown.createElement("html"));
  }
}

function guestInFrame(shown) {
  const frame = document.body.appendChild(document.createElement("iframe"));
  const { eval: evaluate, document: own } = frame.contentWindow;
  frame.remove();
  if (shown) own.documentElement.replaceWith(own.importNode(shown.documentElement, true));
  return evaluate(FRAME_GUEST);
}

function runScripts(code, shown, width, height, isBare) {
  const find = (how, name) => (how === "querySelector" ? shown.querySelector(name) : shown.getElementById(name))?.dataset.place ?? null;
  const realm = isBare && new ShadowRealm();
  const services = { find, evaluate: (source) => void realm.evaluate(typeof source === "string" && suitsBareRealm(source) ? source : "throw 0") };
  const lent = []; // the page's functions that the current callback may use, such as renderItem's api
  const wire = makeWire((callback) => lent.push(callback) - 1, (number) => (...values) => callBack(number, values));

  function askPage(name, question) {
    if (typeof name !== "string" || typeof question !== "string") throw 0;
    const [space, member] = name.split(".");
    const isHelper = PURE_HELPERS.test(name) && Object.hasOwn(echarts[space], member);
    const helper = name[0] === "#" ? lent[+name.slice(1)] : Object.hasOwn(services, name) ? services[name] : isHelper && echarts[space][member];
    return wire.send(helper(...wire.receive(question)));
  }

  function answerOf(ask) {
    let text;
    try {
      text = ask();
    } catch {} // what a row throws is an object of its realm, and is left alone
    if (typeof text !== "string") throw new CodeError("the code threw an error that cannot be shown");
    const answer = wire.receive(text);
    if ("error" in answer) throw new CodeError(answer.error);
    return answer.result;
  }

  function callBack(number, values) {
    const before = lent.length, question = wire.send(values.map(lendable));
    try {
      return answerOf(() => guest(question, number));
    } finally {
      lent.length = before;
    }
  }

  const start = isBare ? realm.evaluate(BARE_GUEST) : guestInFrame(shown);
  const guest = start(askPage, shown !== null, width, height);
  const { charts, maps } = answerOf(() => guest(code));
  return { maps, charts: charts.map((chart) => ({ ...chart, calls: chart.calls.map(wire.receive), place: shown && chart.place })) };
}

// ECharts passes some of its own objects to callbacks. Only their plain members go across.
function lendable(value) {
  if (!value || typeof value !== "object" || Array.isArray(value) || value instanceof Date) return value;
  const isPlain = (member) => !member || typeof member !== "object" || Array.isArray(member) || member instanceof Date || member.constructor === Object;
  return Object.fromEntries(Object.entries(value).filter(([, member]) => isPlain(member)));
}

// Shows the page's markup without running any of it. Gives its scripts as one, and the box of each element.
function layOut(html, shown) {
  const parsed = new DOMParser().parseFromString(html, "text/html");
  const scripts = Array.from(parsed.scripts).filter((script) => !script.src && SCRIPT_TYPES.test(script.type));
  const code = [...scripts.map((script) => script.textContent), `addEventListener("load", () => {${parsed.body.getAttribute("onload") ?? ""}\n})`];
  for (const element of parsed.querySelectorAll("iframe, frame, object, embed, link, meta, base, audio, video")) element.remove();
  shown.documentElement.replaceWith(shown.adoptNode(parsed.documentElement));
  const places = Array.from(shown.querySelectorAll("body, body div, body section, body canvas"), (element, index) => {
    element.dataset.place = index;
    const { left, top } = element.getBoundingClientRect();
    return { left, top, width: element.clientWidth, height: element.clientHeight };
  });
  return [`;${code.join("\n;")}`, places];
}

class CodeError extends Error {}
