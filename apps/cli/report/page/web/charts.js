// Stacked bars and lines. apps/cli/report/page/run_charts.cpp describes them.

function write(context, text, x, y, {align = 'left', colour = ink, size = 12} = {}) {
  Object.assign(
      context,
      {font: `${size}px ${typeface}`, fillStyle: colour, textAlign: align, textBaseline: 'middle'});
  context.fillText(text, x, y);
}

/** An axis with a row for each name. */
function rowAxis(names, more) {
  function callback(row) { return labelsFor(names, 2 * Math.floor(this.chart.width / 30))[row]; }
  return {grid: {display: false, borderColor: faint}, ticks: {autoSkip: false, callback}, ...more};
}

function drawBars(parent, {title, x, rows, labels, totals, series}) {
  const shown = series.filter(each => each.values.some(value => value > 0));
  const longest = extent(totals)[1];
  const totalsAtEnds = {
    id: 'totals',
    afterDatasetsDraw(chart) {
      const visible = shown.filter((_, index) => chart.isDatasetVisible(index));
      labels.forEach((_, row) => {
        const sum = visible.length === shown.length ?
            totals[row] :
            visible.reduce((all, each) => all + each.values[row], 0);
        write(
            chart.ctx, withUnit(sum, x.unit), chart.scales.x.getPixelForValue(sum) + 5,
            chart.scales.y.getPixelForValue(row));
      });
    },
  };
  new ChartFigure(parent).draw({
    title,
    height: 96 + labels.length * (labels.length > 4 ? 24 : 40),
    rows: () => [
        [rows, ...[...series, {name: 'Total'}].map(each => headingOf(each, x.unit))],
        ...labels.map(
            (label, row) => [label, ...series.map(each => each.values[row]), totals[row]]),
  ],
    configure: () => ({
      type: 'bar',
      data: {
        labels,
        datasets: shown.map(({name, values}, index) => ({
                              label: name,
                              data: values,
                              backgroundColor: colourOf(name, index),
                              maxBarThickness: 28
                            })),
      },
      options: {
        indexAxis: 'y',
        layout: {padding: {right: 66}},
        scales: {
          x: linearAxis(x, [longest], {stacked: true, max: longest || 1}),
          y: rowAxis(labels, {stacked: true})
        },
        plugins: {
          tooltip:
              {callbacks: {label: item => `${item.dataset.label}: ${withUnit(item.raw, x.unit)}`}}
        },
      },
      plugins: [totalsAtEnds],
    }),
  });
}

/**
 * `marks` has an [x, text] for each upright line. A `sampled` curve shows its points, and a
 * `scattered` one only those.
 */
function drawLines(
    parent, {title, x, y, stepped, stacked, sampled, scattered, marks = [], series}) {
  const [xs, ys] =
      [0, 1].map(index => series.flatMap(each => each.points.map(point => point[index])));
  const heights = stacked && series.length > 0 ?
      series[0].points.map((_, at) => series.reduce((sum, each) => sum + each.points[at][1], 0)) :
      ys;
  const dataset = ({name, points}, index) => ({
    label: name,
    data: points.map(point => ({x: point[0], y: point[1]})),
    borderColor: colourOf(name, index),
    backgroundColor: colourOf(name, index),
    borderWidth: stacked ? 0 : 2,
    showLine: !scattered,
    ...markOf(stepped ? 0 : index, Boolean(sampled)),
    // Dashes go on top, so that both of two equal curves show.
    order: stepped || scattered ? 0 : -(index % 2),
    stepped: stepped ? 'before' : false,
    fill: stacked ? (index === 0 ? 'origin' : '-1') : false,
  });
  const reach = [...xs, ...marks.map(([value]) => value)];
  const across = () => {
    if (x.labels) return titledAxis(x.name, {type: 'category', labels: x.labels, offset: true});
    if (x.spans_decades) return fittingAxis(x, reach, {suggestedMax: extent(reach)[1]});
    return linearAxis(x, xs, {max: extent(xs)[1] || 1});
  };
  const uprights = {
    id: 'marks',
    beforeDatasetsDraw({ctx, scales, chartArea}) {
      marks.forEach(([value, text], index) => {
        const at = scales.x.getPixelForValue(value);
        const isLeft = at < chartArea.left + chartArea.width / 2;
        ctx.fillStyle = faint;
        ctx.fillRect(at - 0.5, chartArea.top, 1, chartArea.height);
        write(
            ctx, text, at + (isLeft ? 5 : -5), chartArea.top + 10 + 15 * (index % 4),
            {align: isLeft ? 'left' : 'right'});
      });
    },
  };
  new ChartFigure(parent).draw({
    title,
    rows: () => [
        ['Series', headingOf(x), headingOf(y)],
        ...series.flatMap(each => each.points.map(point => [each.name, ...point]))],
    configure: () => ({
      type: 'line',
      data: {datasets: series.map(dataset)},
      options: {
        interaction: {mode: 'nearest', intersect: false},
        scales: {
          x: across(),
          y: (y.spans_decades ? fittingAxis : linearAxis)(y, heights, {stacked}),
        },
        plugins: {
          tooltip: {
            callbacks: {
              title: ([item]) => x.labels ? item.raw.x : withUnit(item.raw.x, x.unit),
              label: item => `${item.dataset.label}: ${withUnit(item.raw.y, y.unit)}`,
            },
          },
          legend: {labels: sampled ? {usePointStyle: true, boxHeight: 8} : {}},
        },
      },
      plugins: [uprights],
    }),
  });
}
