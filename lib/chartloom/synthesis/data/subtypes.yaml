# category → subtype. `table` names the way its numbers are made up, `series` and `points` are the least and the most,
# and `weight` is how often it comes in each round. `about` tells a writing model what to draw.
# `values` is amount (adds up), rate, any (either), share (adds up to 100), change (has both signs), index or wide.
bar:
  column: {table: groups, points: [4, 10], weight: 4, about: vertical bars for a few categories}
  time column: {table: time, points: [6, 18], weight: 4, about: one vertical bar for each period}
  horizontal bar: {table: groups, points: [4, 12], horizontal: true, weight: 2, about: horizontal bars}
  ranked bar: {table: groups, points: [6, 16], horizontal: true, ranked: true, weight: 4, about: horizontal bars sorted from the largest}
  highlighted bar: {table: groups, points: [6, 14], horizontal: true, ranked: true, features: [highlight], about: sorted bars of which one has another colour}
  grouped column: {table: groups, series: [2, 4], points: [3, 6], weight: 4, about: vertical bars in groups}
  grouped bar: {table: groups, series: [2, 3], points: [3, 6], horizontal: true, weight: 2, about: horizontal bars in groups}
  stacked column: {table: time, series: [2, 5], points: [4, 12], values: amount, stacked: true, weight: 3, about: stacked vertical bars over time}
  stacked bar: {table: groups, series: [2, 5], points: [4, 9], values: amount, stacked: true, horizontal: true, ranked: true, weight: 2, about: stacked horizontal bars}
  percent column: {table: time, series: [3, 5], points: [4, 10], values: share, stacked: true, about: vertical stacks that each add up to 100%}
  percent bar: {table: groups, series: [3, 5], points: [4, 8], values: share, stacked: true, horizontal: true, weight: 2, about: horizontal stacks that each add up to 100%}
  diverging bar: {table: groups, points: [6, 12], values: change, horizontal: true, ranked: true, features: [signed], about: horizontal bars on both sides of zero}
  gain and loss column: {table: time, points: [8, 18], values: change, features: [signed], about: vertical bars above and below zero}
  waterfall: {table: bridge, points: [4, 6], features: [waterfall], about: floating bars that lead from one total to the next}
  column with error bars: {table: groups, series: [1, 3], points: [3, 6], values: rate, errors: true, about: vertical bars with error bars drawn as mark lines}
  column with average: {table: groups, points: [6, 12], ranked: true, features: [mean], about: vertical bars with a line at their average}
  progress bar: {table: groups, points: [4, 8], values: percent, horizontal: true, features: [track], about: horizontal bars on tracks that end at 100%}
  polar bar: {table: groups, points: [5, 8], values: amount, features: [polar], about: bars that spread from the centre of a polar grid}
line:
  line: {table: time, points: [7, 24], weight: 4, about: one line over time}
  multiple lines: {table: time, series: [2, 5], points: [6, 20], weight: 4, about: several lines over time}
  smooth line: {table: time, series: [1, 3], points: [7, 14], features: [smooth], weight: 2, about: smoothed lines}
  step line: {table: time, series: [1, 2], points: [7, 16], values: rate, features: [step], about: a line that moves in steps}
  dashed lines: {table: time, series: [2, 4], points: [6, 14], features: [dashes], about: lines told apart by dashes and markers}
  labelled lines: {table: time, series: [2, 4], points: [8, 24], features: [end labels], weight: 2, about: lines named at their ends and with no legend}
  long series: {table: time, series: [1, 2], points: [36, 60], about: a thin line through many periods}
  indexed lines: {table: time, series: [2, 5], points: [8, 20], values: index, about: lines that all start at 100}
  log line: {table: time, series: [1, 4], points: [8, 18], values: wide, about: growth on a logarithmic axis}
  slope chart: {table: time, series: [3, 5], points: [2, 2], features: [end labels], about: lines between just two dates}
  line with extremes: {table: time, points: [10, 20], features: [peaks, mean], about: "a line with its highest, lowest and average values marked"}
  line with error bars: {table: time, series: [1, 2], points: [5, 10], values: rate, errors: true, about: a line with error bars drawn as mark lines}
  line with shaded period: {table: time, series: [1, 3], points: [10, 20], features: [shaded span], about: lines with one period shaded}
area:
  area: {table: time, points: [8, 24], values: amount, weight: 2, about: one filled line}
  gradient area: {table: time, points: [10, 30], values: amount, features: [gradient, smooth], about: a smooth line whose fill fades downwards}
  overlapping areas: {table: time, series: [2, 3], points: [7, 16], values: amount, about: translucent areas that overlap}
  stacked area: {table: time, series: [3, 6], points: [7, 20], values: amount, stacked: true, weight: 3, about: stacked areas}
  percent area: {table: time, series: [3, 5], points: [7, 16], values: share, stacked: true, about: stacked areas that add up to 100%}
  step area: {table: time, points: [8, 16], values: amount, features: [step], about: a filled line that moves in steps}
pie:
  pie: {table: parts, points: [3, 7], ranked: true, weight: 3, about: a pie}
  doughnut: {table: parts, points: [3, 7], ranked: true, hole: true, weight: 3, about: a doughnut}
  rounded doughnut: {table: parts, points: [4, 7], hole: true, features: [rounded], about: a doughnut with gaps and rounded slices}
  half doughnut: {table: parts, points: [3, 5], ranked: true, hole: true, features: [half], about: the upper half of a doughnut}
  exploded pie: {table: parts, points: [4, 6], ranked: true, features: [highlight], about: a pie with one slice pulled out}
  rose: {table: parts, points: [5, 8], ranked: true, features: [rose], about: a Nightingale rose}
scatter:
  scatter: {table: pairs, points: [15, 45], weight: 2, about: a cloud of points}
  grouped scatter: {table: pairs, series: [2, 4], points: [8, 16], weight: 2, about: clouds of points in several colours}
  scatter with trend: {table: pairs, points: [15, 35], features: [trend], about: points with a straight trend line}
  log scatter: {table: pairs, points: [15, 40], values: wide, about: points on a logarithmic x axis}
  bubble: {table: pairs, mark: bubble, series: [1, 3], points: [5, 9], about: bubbles of several sizes}
  dot plot: {table: groups, series: [2, 3], points: [5, 10], values: rate, horizontal: true, ranked: true, about: a row of dots for each category}
combination:
  column and line: {table: two measures, mark: bar, points: [5, 12], weight: 3, about: bars with a line on a second axis}
  dual-axis lines: {table: two measures, mark: line, points: [7, 16], about: two lines with an axis each}
  area and line: {table: two measures, mark: area, points: [7, 16], about: an area with a line on a second axis}
  stack and total: {table: totalled, mark: bar, series: [2, 4], points: [5, 10], values: amount, stacked: true, about: stacked bars with a line for their total}
  pareto: {table: pareto, mark: bar, points: [5, 8], ranked: true, about: sorted bars with their cumulative share on a second axis}
radar:
  radar: {table: groups, series: [1, 3], points: [5, 8], values: rate, about: outlines on a radar grid}
  filled radar: {table: groups, series: [1, 3], points: [5, 8], values: rate, features: [filled], about: translucent shapes on a radar grid}
  round radar: {table: groups, series: [2, 3], points: [5, 8], values: rate, features: [rounded, filled], about: shapes on a circular radar grid}
distribution:
  histogram: {table: bins, mark: histogram, points: [8, 16], weight: 2, about: a histogram whose bars touch}
  stacked histogram: {table: bins, mark: histogram, series: [2, 3], points: [8, 14], stacked: true, about: a histogram stacked by group}
  box plot: {table: spread, mark: box, points: [3, 8], about: vertical box plots}
  horizontal box plot: {table: spread, mark: box, points: [4, 8], horizontal: true, about: horizontal box plots}
heatmap:
  annotated heatmap: {table: groups, series: [4, 6], points: [4, 8], values: rate, about: a heat map with a number in each cell}
  time heatmap: {table: time, series: [4, 7], points: [7, 12], values: rate, about: a heat map of categories over time with a colour scale}
  diverging heatmap: {table: time, series: [4, 6], points: [5, 9], values: change, features: [signed], about: a heat map of gains and losses in two hues}
candlestick:
  candlestick: {table: candles, mark: stock, points: [12, 24], about: daily candlesticks}
funnel:
  funnel: {table: stages, about: a funnel of stages with their counts}
  pyramid: {table: parts, points: [4, 6], ranked: true, features: [ascending], about: a funnel that widens downwards}
gauge:
  dial gauge: {table: reading, about: a dial with a needle}
  progress gauge: {table: reading, features: [track], about: an arc filled up to a percentage}
hierarchy:
  treemap: {table: parts, mark: treemap, points: [5, 8], ranked: true, about: a treemap with names and values}
  sunburst: {table: groups, mark: sunburst, series: [3, 4], points: [2, 3], values: amount, about: a sunburst of two levels}
flow:
  sankey: {table: groups, mark: sankey, series: [2, 3], points: [3, 4], values: amount, about: a Sankey diagram with the size of each flow printed}
