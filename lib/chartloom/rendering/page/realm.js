// Runs a row's code in a realm of its own: the window of a frame that has been taken out of the page. Such a window
// has no parent, loads nothing, stores nothing and runs no timers, and it is dropped with the row.
"use strict";

const GUEST = `(${startGuest})`, WIRE = `(${makeWire})`, SEED = `(${seedRandom})`;
const PURE_HELPERS = /^((format|time|number|color|dataTool)\.\w+|graphic\.clip(Rect|Points)ByRect)$/;
const SCRIPT_TYPES = /^(|module|(text|application)\/(java|ecma)script)$/i;

// Gives the charts that the code set up, each with its options and its place, and the maps that it registered.
function runCode(code, width, height) {
  const frame = document.createElement("iframe");
  frame.style.cssText = `width:${width}px;height:${height}px;border:0`;
  document.body.append(frame);
  const isPage = /^\s*</.test(code);
  const evaluate = frame.contentWindow.eval;
  let places = [];
  try {
    if (isPage) [code, places] = layOut(code, frame.contentDocument);
  } finally {
    frame.remove();
  }

  const lent = []; // the page's functions that the current callback may use, such as renderItem's api
  const wire = makeWire((callback) => lent.push(callback) - 1, (number) => (...values) => callBack(number, values));

  function askPage(name, question) {
    if (typeof name !== "string" || typeof question !== "string") throw 0;
    const [space, member] = name.split(".");
    const isHelper = PURE_HELPERS.test(name) && Object.hasOwn(echarts[space], member);
    const helper = name[0] === "#" ? lent[+name.slice(1)] : isHelper && echarts[space][member];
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
      return answerOf(() => call(number, question));
    } finally {
      lent.length = before;
    }
  }

  const [load, call] = evaluate(GUEST)(askPage, evaluate(WIRE), evaluate(SEED), isPage, width, height);
  const { charts, maps } = answerOf(() => load(code));
  return { maps, charts: charts.map((chart) => ({ ...chart, calls: chart.calls.map(wire.receive), place: places[chart.place] })) };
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
