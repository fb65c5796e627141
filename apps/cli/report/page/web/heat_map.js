// The heat map of a sweep. A shading says which run a cell stands for, and how the cell looks.

/** Ratios are shaded from orange through white, at 1, to blue; anything else from dark to light. */
function shadeByMeasure(measure, rows) {
  const [least, most] = extent(rows.map(row => measure.values[row]));
  const reach = Math.max(Math.abs(Math.log(least)), Math.abs(Math.log(most)), Math.log(leastSpan));
  const isRatio = measure.unit === '×' && least > 0;
  const scaled = isRatio || (least > 0 && most > 10 * least) ? Math.log : value => value;
  const [from, to] = isRatio ? [-reach, reach] : widened([least, most]).map(scaled);
  const stops = isRatio ?
      [[170, 66, 0], [243, 175, 110], [247, 247, 247], [126, 182, 219], [10, 72, 140]] :
      darkToLight;
  const paint = value => blend(stops, (scaled(value) - from) / (to - from) || 0);
  const steps = isRatio && least < 1 && most > 1 ?
      [least, Math.sqrt(least), 1, Math.sqrt(most), most] :
      [0, 0.25, 0.5, 0.75, 1].map(
          share => scaled === Math.log ? least * (most / least) ** share :
                                         least + share * (most - least));
  const key = new Map(
      least <= most ? steps.map(value => [withUnit(value, measure.unit, 3), paint(value).fill]) :
                      []);
  const look = row => measure.values[row] === null ?
      null :
      {...paint(measure.values[row]), label: withUnit(measure.values[row], measure.unit, 3)};
  return {rows, key, look};
}

function shadeByName(rows, nameOf, colourFor = colourOf) {
  const present = [...new Set(rows.map(nameOf))];
  const key = new Map(present.map((name, index) => [name, colourFor(name, index)]));
  const look = row => {
    const label = nameOf(row);
    return {
      fill: key.get(label),
      text: [palette[0], ink].includes(key.get(label)) ? '#fff' : ink,
      label
    };
  };
  return {rows, key, look};
}

function shadeByBottleneck({bottlenecks}, rows) {
  return shadeByName(rows, row => bottlenecks.values[bottlenecks.at[row]]);
}

/** A cell names each placement that is level with its best, and is grey if those are several. */
function shadeByBest({placement, leastDifference}, {values}, rows, [across, up]) {
  const cells = new Map();
  for (const row of rows) {
    const cell = `${across.at[row]} ${up.at[row]}`;
    cells.set(cell, [...cells.get(cell) ?? [], row]);
  }
  const names = new Map();
  for (const rivals of cells.values()) {
    const best = rivals.reduce((a, b) => values[b] < values[a] ? b : a);
    const level = rivals.filter(row => values[row] <= leastDifference * values[best]);
    const places = level.map(row => placement.at[row]).sort();
    names.set(best, places.map(place => placement.values[place]).join(' ≈ '));
  }
  const ties = [...new Set(names.values())].filter(name => !placement.values.includes(name));
  return shadeByName(
      [...names.keys()], row => names.get(row),
      (name, index) =>
          ties.includes(name) ? greys[ties.indexOf(name) % greys.length] : colourOf(name, index));
}

function shadingsOf(sweep) {
  const bestIn = (name, measure) => ({
    name,
    alsoFree: sweep.placement,
    shade: (rows, axes) => shadeByBest(sweep, measure, rows, axes),
  });
  const comparesPlacements = sweep.varied.length > 2 && sweep.varied.includes(sweep.placement);
  return [
    ...sweep.measures.map(
        measure => ({name: measure.name, shade: rows => shadeByMeasure(measure, rows)})),
    ...comparesPlacements ?
        [
          bestIn('Fastest placement', sweep.measures[0]),
          bestIn('Placement of least energy', sweep.measures[1])
        ] :
        [],
    {name: 'Bottleneck', shade: rows => shadeByBottleneck(sweep, rows)},
  ];
}

/**
 * A scatter chart whose points are hidden, for its axes, key and tooltips; a plugin paints the
 * cells.
 */
function heatMapChart(sweep, [across, up], {rows, key, look}) {
  const placesOf = axis => new Map(axis.order.map((index, place) => [index, place]));
  const [columns, lines] = [placesOf(across), placesOf(up)];
  const cells =
      rows.map(
              row => (
                  {x: columns.get(across.at[row]), y: lines.get(up.at[row]), row, look: look(row)}))
          .filter(cell => cell.look);
  const painter = {
    id: 'cells',
    beforeDatasetsDraw({ctx, scales, chartArea}) {
      const [width, height] = [chartArea.width / columns.size, chartArea.height / lines.size];
      // Small cells overlap a little, so that no seam shows between them.
      const gap = Math.min(width, height) > 12 ? 1 : -0.7;
      ctx.font = `11px ${typeface}`;
      const hasLabels =
          height > 16 && cells.every(cell => ctx.measureText(cell.look.label).width < width - 4);
      for (const cell of cells) {
        const [x, y] = [scales.x.getPixelForValue(cell.x), scales.y.getPixelForValue(cell.y)];
        ctx.fillStyle = cell.look.fill;
        ctx.fillRect(x - (width - gap) / 2, y - (height - gap) / 2, width - gap, height - gap);
        if (hasLabels)
          write(ctx, cell.look.label, x, y, {align: 'center', colour: cell.look.text, size: 11});
      }
    },
  };
  const axis = ({name, order, values}) => titledAxis(name, {
    type: 'linear',
    min: -0.5,
    max: order.length - 0.5,
    grid: {display: false, drawBorder: false},
    afterBuildTicks: scale => {
      scale.ticks = strided(order.map((_, value) => ({value})), 16);
    },
    ticks: {callback: place => labelsFor(values, 20)[order[place]], maxRotation: 0},
  });
  const generateLabels = () => [...key].map(
      ([text, fillStyle]) =>
          ({text, fillStyle, lineWidth: 0.5, strokeStyle: faint, fontColor: ink}));
  return {
    type: 'scatter',
    data: {datasets: [{data: cells, pointRadius: 0, pointHoverRadius: 0}]},
    options: {
      parsing: false,
      interaction: {mode: 'nearest', intersect: false},
      scales: {x: axis(across), y: axis(up)},
      plugins: {
        legend: {labels: {generateLabels}, onClick: null},
        tooltip: {
          displayColors: false,
          callbacks: {
            title: ([item]) => sweep.settingsOf(item.raw.row),
            label: item => item.raw.look.label
          }
        },
      },
    },
    plugins: [painter],
  };
}

function drawHeatMap(parent, sweep) {
  const slice = new Slice(sweep, sweep.varied.slice(0, 2));
  const shadings = shadingsOf(sweep);
  // With a placement to hold, the question is what it gains, and the host gains nothing.
  const gain = sweep.measures.findIndex(measure => measure.unit === '×');
  let chosen = gain >= 0 && slice.held().includes(sweep.placement) ? gain : 0;
  if (sweep.placement.values[slice.chosen.get(sweep.placement)] === 'host') {
    slice.chosen.set(sweep.placement, sweep.placement.values.findIndex(name => name !== 'host'));
  }
  parent.append(element('h2', {}, 'Heat map'));
  const figure = new ChartFigure(parent, true);
  const redraw = () => {
    const {name, shade, alsoFree} = shadings[chosen];
    // A cell compares the placements, so they cannot also be an axis.
    slice.replace(alsoFree);
    const show = chooser('Show', shadings.map(each => each.name), chosen, index => {
      chosen = index;
      redraw();
    });
    replaceChoosers(figure.controls, [show, ...slice.choosers(['Across', 'Up'], redraw, alsoFree)]);
    const shading = shade(slice.rows(alsoFree), slice.free);
    figure.draw({
      title: name + slice.inWords(alsoFree),
      height: 110 + Math.min(40 * slice.free[1].values.length, 380),
      rows: () => sweep.table(shading.rows),
      configure: () => heatMapChart(sweep, slice.free, shading),
    });
  };
  redraw();
}
