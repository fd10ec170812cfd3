// Draws rows on one warm ECharts, which is only ever given data: a row's own code stays in its realm.
"use strict";

const LONGEST_SIDE = 8000, SHORTEST_SIDE = 20; // pixels
const NEVER_DRAWN = ["tooltip", "axisPointer", "aria"];
const CALLBACK_AS_TEXT = /"(formatter|renderItem|symbolSize)"\s*:\s*("\s*(?:function\s*\w*\s*\(|\(?[\w, ]*\)?\s*=>)(?:[^"\\]|\\.)*")/g;
const plainWire = makeWire(undefined, () => undefined);
const canvases = [];
const listOf = (value) => [value ?? []].flat().filter((item) => item && typeof item === "object");
const plainCanvas = document.createElement("canvas");
let serial = 0;

for (const shared of [Object, Array, Function]) Object.preventExtensions(shared.prototype);
// With a clock that runs, ECharts leaves a heat map's cells for a later frame after 15 ms.
echarts.setPlatformAPI({ loadImage: () => new Image(), getTime: () => 0 });

function chartsOf(code, run) {
  let option;
  try {
    option = JSON.parse(code);
  } catch {
    return run(code);
  }
  const revived = code.replace(CALLBACK_AS_TEXT, (_, key, source) => `"${key}": ${JSON.parse(source)}`);
  if (revived !== code) return run(revived);
  if (/__proto__|\\u00/.test(code)) option = plainWire.receive(`{"value":${code}}`);
  option = [option, option?.option].find((value) => value?.series || value?.baseOption);
  return { maps: {}, charts: option ? [{ calls: [option] }] : [] };
}

// The finished picture at once, and nothing that only shows under a pointer.
function madeStill(option, maps) {
  for (const part of [option, ...listOf(option.baseOption), ...listOf(option.options)]) {
    part.animation = false;
    for (const name of NEVER_DRAWN) if (name !== "aria" || !part.aria?.decal) delete part[name];
    for (const timeline of listOf(part.timeline)) timeline.autoPlay = false;
    for (const series of listOf(part.series)) {
      Object.assign(series, { animation: false, progressive: 0 });
      if (series.layout === "force") series.force = { ...series.force, layoutAnimation: false };
    }
    for (const user of [...listOf(part.series), ...listOf(part.geo)].filter((user) => user.map)) {
      if (!Object.hasOwn(maps, user.map)) throw new CodeError(`the map “${user.map}” is not in the code, and cannot be fetched`);
      const name = `${serial} ${user.map}`; // maps outlive their row, so each row has names of its own
      echarts.registerMap(name, maps[user.map]);
      user.map = name;
    }
  }
  return option;
}

// Charts keep the places that their page gave them. Those that have none go below.
function arranged(charts, width, height) {
  const side = (...sizes) => Math.round(sizes.find((size) => size >= SHORTEST_SIDE));
  const boxes = [];
  for (const { place, ...own } of charts) {
    const box = { left: Math.round(place?.left ?? 0), top: Math.round(place?.top ?? 0) };
    Object.assign(box, { width: side(+own.width, place?.width, width), height: side(+own.height, place?.height, height) });
    const covers = (other) => box.left < other.left + other.width - 1 && other.left < box.left + box.width - 1 && box.top < other.top + other.height - 1 && other.top < box.top + box.height - 1;
    if (boxes.some(covers)) box.top = Math.max(...boxes.map((other) => other.top + other.height));
    boxes.push(box);
  }
  const [left, top] = ["left", "top"].map((edge) => Math.min(...boxes.map((box) => box[edge])));
  return boxes.map((box) => ({ ...box, left: box.left - left, top: box.top - top }));
}

function seriesOf(chart, option) {
  const known = [];
  chart.getModel().eachRawSeries((series) => {
    const data = series.getRawData(), isPlotted = /^(bar|line|scatter|effectScatter|pictorialBar|pie|funnel|radar|boxplot|candlestick|heatmap)$/.test(series.subType);
    let filled = !isPlotted && data.count() > 0;
    for (let index = 0; index < data.count() && !filled; index++) {
      const values = data.dimensions.filter((name) => data.getDimensionInfo(name).type !== "ordinal" && !data.getDimensionInfo(name).isExtraCoord && !name.startsWith("__"));
      const numbers = values.map((name) => Number.isFinite(data.get(name, index)));
      filled = series.subType === "radar" ? numbers.some(Boolean) : numbers.every(Boolean);
    }
    const { markLine, markArea, markPoint, name } = series.option;
    known.push({ name: `${name ?? ""}`.toWellFormed(), empty: !filled && !markLine && !markArea && !markPoint });
  });
  // ECharts passes over a type that it does not have without a word.
  const wanted = listOf(option.series);
  if (known.length < wanted.length) {
    const drawn = new Set(chart.getModel().getSeries().map((series) => series.subType));
    const type = wanted.find((series) => !drawn.has(series.type))?.type;
    throw new CodeError(type ? `ECharts has no series of type “${type}”` : "a series has no type");
  }
  return known;
}

function draw(code, run, width, height, scale) {
  serial++;
  seedRandom();
  const { charts, maps } = chartsOf(code, run);
  if (!charts.length) throw new CodeError("the code sets no ECharts option that has a series");
  const boxes = arranged(charts, width, height);
  const result = { shapes: [], series: [], options: [] };
  result.width = Math.max(...boxes.map((box) => box.left + box.width));
  result.height = Math.max(...boxes.map((box) => box.top + box.height));
  if (!(Math.max(result.width, result.height) * scale <= LONGEST_SIDE)) {
    throw new CodeError(`the picture would be ${result.width * scale} × ${result.height * scale} pixels, past the limit of ${LONGEST_SIDE} a side`);
  }
  for (const side of ["width", "height"]) {
    const pixels = Math.max(1, Math.floor(result[side] * scale));
    if (plainCanvas[side] !== pixels) plainCanvas[side] = pixels; // setting it allocates anew
  }
  const paper = plainCanvas.getContext("2d", { alpha: false, willReadFrequently: true });
  paper.fillStyle = "#fff";
  paper.fillRect(0, 0, plainCanvas.width, plainCanvas.height);

  charts.forEach(({ calls, theme }, index) => {
    const box = boxes[index], canvas = (canvases[index] ??= document.createElement("canvas"));
    canvas.getContext("2d", { willReadFrequently: true });
    const written = plainWire.send(calls[0]);
    const chart = echarts.init(canvas, theme, { width: box.width, height: box.height, devicePixelRatio: scale, locale: "EN" });
    try {
      for (const option of calls) chart.setOption(madeStill(option, maps));
      chart.getZr().flush();
      paper.drawImage(canvas, box.left * scale, box.top * scale);
      result.series.push(...seriesOf(chart, calls[0]));
      result.shapes = result.shapes.concat(shapesOf(chart, box.left, box.top));
      result.options.push(JSON.stringify(calls.length > 1 || calls[0].baseOption ? chart.getOption() : plainWire.receive(written)));
    } finally {
      try {
        chart.dispose();
      } catch {
        canvases.length = 0; // it is still bound to the chart that failed
      }
    }
  });
  return { ...result, png: plainCanvas.toDataURL("image/png").split(",")[1] };
}

function drawInAnyRealm(code, width, height, scale) {
  let wasBare = false;
  try {
    return draw(code, (script) => runCode(script, width, height, (wasBare = suitsBareRealm(script))), width, height, scale);
  } catch (error) {
    if (!wasBare) throw error;
    return draw(code, (script) => runCode(script, width, height, false), width, height, scale);
  }
}

function drawRow(code, width, height, scale) {
  try {
    return JSON.stringify(drawInAnyRealm(code, width, height, scale));
  } catch (error) {
    const reason = error instanceof CodeError ? error.message : `ECharts could not draw the option: ${error}`;
    return JSON.stringify({ error: reason.slice(0, 500).toWellFormed() });
  }
}

// One line for each row, for as many as it gets to in `milliseconds`.
globalThis.drawRows = (codes, scale, milliseconds) => {
  const lines = [], end = performance.now() + milliseconds;
  do lines.push(drawRow(...codes[lines.length], scale));
  while (lines.length < codes.length && performance.now() < end);
  return lines.join("\n");
};

globalThis.svgOf = (option, size) => {
  const chart = echarts.init(null, null, size);
  try {
    chart.setOption(madeStill(option, {}));
    return chart.renderToSVGString();
  } finally {
    chart.dispose();
  }
};
