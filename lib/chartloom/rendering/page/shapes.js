// Lists what a chart has painted, from ECharts' own display list, so that pixels and vectors come from one layout.
"use strict";

const [STRAIGHT, CURVED] = [0, 1];
const ruler = new OffscreenCanvas(1, 1).getContext("2d");
const hundredths = (number) => Math.round(number * 100) / 100;

// Takes a canvas' path commands, and keeps subpaths of straight and cubic pieces: [controls, verbs, closed].
class Pen {
  subpaths = [];

  moveTo(x, y) {
    this.subpaths.push((this.open = [[], [], false]));
    this.add(STRAIGHT, x, y);
  }
  lineTo(x, y) {
    if (this.open) this.add(STRAIGHT, x, y);
    else this.moveTo(x, y);
  }
  bezierCurveTo(x1, y1, x2, y2, x, y) {
    if (!this.open) this.moveTo(x1, y1);
    this.add(CURVED, x1, y1), this.add(CURVED, x2, y2), this.add(CURVED, x, y);
  }
  quadraticCurveTo(x1, y1, x, y) {
    this.bezierCurveTo((this.x + 2 * x1) / 3, (this.y + 2 * y1) / 3, (x + 2 * x1) / 3, (y + 2 * y1) / 3, x, y);
  }
  arc(x, y, radius, start, end, backwards) {
    this.ellipse(x, y, radius, radius, 0, start, end, backwards);
  }
  ellipse(x, y, rx, ry, _, start, end, backwards) {
    const turn = 2 * Math.PI, wanted = backwards ? start - end : end - start;
    const sweep = (wanted >= turn - 1e-6 ? turn : ((wanted % turn) + turn) % turn) * (backwards ? -1 : 1);
    const pieces = Math.ceil(Math.abs(sweep) / (turn / 4) - 1e-6), reach = (4 / 3) * Math.tan(sweep / pieces / 4);
    const at = (angle, lead) => [x + rx * (Math.cos(angle) - lead * Math.sin(angle)), y + ry * (Math.sin(angle) + lead * Math.cos(angle))];
    this.lineTo(...at(start, 0));
    for (let piece = 0; piece < pieces; piece++) {
      const from = start + (sweep * piece) / pieces, to = from + sweep / pieces;
      this.bezierCurveTo(...at(from, reach), ...at(to, -reach), ...at(to, 0));
    }
  }
  rect(x, y, width, height) {
    this.moveTo(x, y), this.lineTo(x + width, y), this.lineTo(x + width, y + height), this.lineTo(x, y + height);
    this.closePath();
  }
  closePath() {
    if (this.open) this.open[2] = true;
    this.open = null;
  }
  add(verb, x, y) {
    this.open[0].push((this.x = x), (this.y = y));
    this.open[1].push(verb);
  }
}

// [red, green, blue, alpha], or null where nothing is painted. A gradient counts as the mean of its stops.
function inkOf(color, opacity) {
  const stops = (color?.colorStops?.map((stop) => stop.color) ?? [color]).map((one) => typeof one === "string" && echarts.color.parse(one));
  if (!stops.length || !stops.every(Boolean)) return null;
  const [red, green, blue, alpha] = [0, 1, 2, 3].map((channel) => stops.reduce((sum, stop) => sum + stop[channel], 0) / stops.length);
  const ink = [Math.round(red), Math.round(green), Math.round(blue), hundredths(alpha * opacity)];
  return ink[3] > 0 && ink.every(Number.isFinite) ? ink : null;
}

function placed(coordinates, matrix, left, top) {
  const [a, b, c, d, e, f] = matrix ?? [1, 0, 0, 1, 0, 0], moved = [];
  for (let i = 0; i < coordinates.length; i += 2) {
    const x = coordinates[i], y = coordinates[i + 1];
    moved.push(hundredths(a * x + c * y + e + left), hundredths(b * x + d * y + f + top));
  }
  return moved;
}

function textOf(element, left, top) {
  const { text, x = 0, y = 0, font, textAlign, textBaseline, fill, opacity = 1 } = element.style;
  const ink = inkOf(fill, opacity), content = `${text ?? ""}`;
  if (!ink || !content.trim()) return null;
  Object.assign(ruler, { font: font || "12px sans-serif", textAlign: textAlign ?? "left", textBaseline: textBaseline ?? "top" });
  const size = ruler.measureText(content);
  const [x0, x1, y0, y1] = [x - size.actualBoundingBoxLeft, x + size.actualBoundingBoxRight, y - size.actualBoundingBoxAscent, y + size.actualBoundingBoxDescent];
  const corners = placed([x0, y0, x1, y0, x1, y1, x0, y1], element.transform, left, top);
  const [a, b] = element.transform ?? [1, 0], em = (/([\d.]+)px/.exec(ruler.font)?.[1] ?? 12) * Math.hypot(a, b);
  return corners.every(Number.isFinite) ? ["text", content.trim().toWellFormed(), corners, em, (-Math.atan2(b, a) * 180) / Math.PI, ink] : null;
}

function pathOf(element, left, top, clip) {
  const { style } = element, opacity = style.opacity ?? 1;
  const fill = element.hasFill() ? inkOf(style.fill, opacity * (style.fillOpacity ?? 1)) : null;
  const stroke = element.hasStroke() ? inkOf(style.stroke, opacity * (style.strokeOpacity ?? 1)) : null;
  if (!fill && !stroke) return null;
  const pen = new Pen();
  element.getUpdatedPathProxy(false).rebuildPath(pen, style.strokePercent ?? 1);
  const subpaths = pen.subpaths
    .map(([controls, verbs, closed]) => [placed(controls, element.transform, left, top), verbs, closed])
    .filter(([controls]) => controls.length > 2 && controls.every(Number.isFinite));
  const scale = style.strokeNoScale ? 1 : element.getLineScale();
  return ["path", subpaths, fill, stroke, hundredths(style.lineWidth * scale) || 0, clip];
}

function clipOf(element, left, top, room) {
  let clip = room;
  for (const path of element.__clipPaths ?? []) {
    const { x, y, width, height } = path.getBoundingRect();
    const [x0, y0, x1, y1] = placed([x, y, x + width, y + height], path.transform, left, top);
    const [low, high] = [[Math.min(x0, x1), Math.min(y0, y1)], [Math.max(x0, x1), Math.max(y0, y1)]];
    if ([...low, ...high].every(Number.isFinite)) clip = clip.map((edge, i) => (i < 2 ? Math.max(edge, low[i]) : Math.min(edge, high[i - 2])));
  }
  return clip;
}

function shapesOf(chart, left, top) {
  const room = [left, top, left + chart.getWidth(), top + chart.getHeight()], shapes = [];
  for (const element of chart.getZr().storage.getDisplayList(true)) {
    if (element.invisible || element.ignore) continue;
    const clip = clipOf(element, left, top, room);
    if (element.type === "image") shapes.push(["image"]);
    else if (element.type === "tspan") shapes.push(textOf(element, left, top)?.concat([clip, room]));
    else if (element.getUpdatedPathProxy) shapes.push(pathOf(element, left, top, clip));
  }
  return shapes.filter(Boolean);
}
