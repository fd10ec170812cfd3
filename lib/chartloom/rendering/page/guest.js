// Runs in a row's own realm, before the row's code. It stands in for ECharts and records what it is told to draw.
// `askPage` is the only thing here that belongs to the page, and it never leaves this closure.
function startGuest(askPage, makeWire, seedRandom, furnish, isPage, width, height) {
  "use strict";
  const LATEST_TIMER = 1000; // milliseconds after loading: later timers are an animation
  const MOST_TIMERS = 1000;
  const evaluate = furnish ? remote("evaluate") : eval; // in a bare realm, only the page can evaluate
  let values = [];
  const functions = [], charts = [], listeners = [], timers = [];
  const themes = {}, maps = {};
  const wire = makeWire((callback) => functions.push(callback) - 1, (number) => remote(`#${number}`));
  seedRandom();
  furnish?.(remote("find"));

  function remote(name) {
    return (...values) => {
      const question = wire.send(values);
      let answer;
      try {
        answer = askPage(name, question);
      } catch {
        throw new TypeError(`${name.startsWith("#") ? "a call to ECharts" : `echarts.${name}`} failed or is not available`);
      }
      return wire.receive(answer);
    };
  }

  const nothing = () => {};
  const remotes = (space, own = {}) => new Proxy(own, { get: (_, name) => own[name] ?? remote(`${space}.${String(name)}`) });

  function newChart(element, theme, size) {
    if (!element) throw new Error("echarts.init was given no element");
    const existing = charts.find((chart) => chart.element === element);
    if (existing) return existing.face;
    const chart = { element, theme, size: { width: size?.width, height: size?.height }, calls: [] };
    const pixels = (side, usual) => +chart.size[side] || (/px$/.test(element.style?.[side]) && parseFloat(element.style[side])) || usual;
    const ignored = "on off resize showLoading hideLoading dispatchAction".split(" ").map((name) => [name, nothing]);
    chart.sized = () => ({ width: pixels("width"), height: pixels("height") });
    chart.face = {
      ...Object.fromEntries(ignored),
      setOption(option, settings) {
        if (!option || typeof option !== "object") throw new TypeError("setOption was given no option");
        if (settings === true || settings?.notMerge) chart.calls.length = 0;
        chart.calls.push(wire.send(option));
        chart.latest = option;
      },
      getOption: () => chart.latest,
      getDom: () => element,
      getWidth: () => pixels("width", width),
      getHeight: () => pixels("height", height),
      getZr: () => ({ on: nothing, off: nothing }),
      clear: () => void (chart.calls.length = 0),
      dispose: () => void (chart.calls.length = 0),
    };
    charts.push(chart);
    return chart.face;
  }

  const echarts = {
    init: newChart,
    getInstanceByDom: (element) => charts.find((chart) => chart.element === element)?.face,
    registerTheme: (name, theme) => void (themes[name] = theme),
    registerMap: (name, map) => void (maps[name] = map),
    use: nothing,
    connect: nothing,
    dispose: nothing,
    graphic: remotes("graphic", {
      LinearGradient: function (x, y, x2, y2, colorStops, global) {
        return { type: "linear", x, y, x2, y2, colorStops, global };
      },
      RadialGradient: function (x, y, r, colorStops, global) {
        return { type: "radial", x, y, r, colorStops, global };
      },
    }),
    util: {
      each: (items, visit) => Object.entries(items).forEach(([key, item], i) => visit(item, Array.isArray(items) ? i : key)),
      map: (items, change) => items.map(change),
      clone: (value) => wire.receive(wire.send(value)),
      extend: Object.assign,
    },
    ...Object.fromEntries(["format", "time", "number", "color", "dataTool"].map((space) => [space, remotes(space)])),
  };

  let now = 0;
  const later = (callback, delay, ...values) => timers.push({ at: now + (+delay || 0), callback, values });
  const listen = (event, callback) => /^(DOMContentLoaded|load)$/.test(event) && listeners.push(callback);
  const offline = () => {
    throw new Error("the code asked for the network, which it does not have");
  };
  const spare = newChart(document.createElement("div"));
  const globals = {
    echarts, require: () => echarts, module: {}, exports: {}, app: {}, True: true, False: false, None: null,
    setTimeout: later, requestAnimationFrame: (callback) => later(callback, 16, now), setInterval: nothing,
    clearTimeout: (number) => timers[number - 1] && (timers[number - 1].callback = nothing),
    addEventListener: listen, onload: null, innerWidth: width, innerHeight: height,
    console: new Proxy({}, { get: () => nothing }),
    keepValues: (...kept) => void (values = kept),
    Image: function () {},
    fetch: offline, XMLHttpRequest: offline, WebSocket: offline,
  };
  if (!isPage) {
    // A script without its page gets the elements that it asks for, and the chart that ECharts' editor provides.
    const made = {};
    globals.myChart = globals.chart = spare;
    document.getElementById = document.querySelector = (name) => (made[name] ??= document.createElement("div"));
  }
  for (const [name, value] of Object.entries(globals)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
  document.addEventListener = listen;

  const isOption = (value) => value && typeof value === "object" && (value.series || value.baseOption);

  function withoutModules(code) {
    return code
      .replace(/^[ \t]*import\s+(?:[\w$*{},\s]+?\s+from\s+)?["'][^"'\n]*["'];?/gm, "")
      .replace(/^([ \t]*)export\s+default\s/gm, "$1module.exports = ")
      .replace(/^([ \t]*)export\s+(?=const|let|var|function)/gm, "$1");
  }

  // Keeps the values of a script, in case it calls no setOption. They are read in its own scope, where constants live.
  function runScript(code) {
    const bare = /^(?:\s|\/\/.*\n|\/\*[^]*?\*\/)*\{/.test(code);
    if (bare) return evaluate(`keepValues(${code.replace(/;\s*$/, "")}\n)`);
    const declared = Array.from(code.matchAll(/^(?:\s*(?:const|let|var)\s+)?([A-Za-z_$][\w$]*)\s*=\s*[\w{]/gm), (m) => m[1]);
    const names = [...new Set(["option", ...declared.reverse()])];
    const reads = names.map((name) => `(() => { try { return ${name} } catch {} })()`);
    evaluate(`${code}\n;keepValues(${reads}, module.exports)`);
  }

  function load(code) {
    runScript(withoutModules(code));
    for (const listener of [...listeners, globalThis.onload]) if (typeof listener === "function") listener({});
    for (let count = 0; count < MOST_TIMERS; count++) {
      const next = timers.reduce((first, timer) => (!timer.done && !(first?.at <= timer.at) ? timer : first), null);
      if (!next || next.at > LATEST_TIMER) break;
      [next.done, now] = [true, next.at];
      if (typeof next.callback === "function") next.callback(...next.values);
    }
    if (!charts.some((chart) => chart.calls.length)) {
      const option = values.flatMap((value) => [value, value?.option]).find(isOption);
      if (option) charts.at(-1).face.setOption(option);
    }
    const drawn = charts.filter((chart) => chart.calls.length).map((chart) => ({
      calls: chart.calls,
      theme: typeof chart.theme === "string" ? (themes[chart.theme] ?? chart.theme) : chart.theme,
      place: +(chart.element.dataset?.place ?? -1),
      ...chart.sized(),
    }));
    return { charts: drawn, maps };
  }

  // Given the code, it loads it. Given the number of a callback too, it calls that with the values in `text`.
  return (text, number) => {
    try {
      return wire.send({ result: number === undefined ? load(text) : functions[number](...wire.receive(text)) });
    } catch (error) {
      return wire.send({ error: `${error}` });
    }
  };
}
