// The curves and the Pareto front of a sweep. apps/cli/report/page/sweep_page.cpp describes it.

class Sweep {
  constructor(description) {
    const {keys, measures, bottlenecks, front} = description;
    Object.assign(this, {keys, measures, bottlenecks, front});
    this.leastDifference = description.least_difference;
    this.secondMeasure =
        Math.max(measures.findIndex(each => each.name === description.second_measure), 1);
    this.placement = keys[description.placement_key];
    this.rows = measures[0].values.map((_, row) => row);
    for (const key of keys) {
      key.order = key.values.map((_, index) => index);
      if (key.positions) key.order.sort((a, b) => key.positions[a] - key.positions[b]);
    }
    // Those that make the best axes come first.
    const rank = key =>
        key === this.placement ? 0 : key.values.length + (key.positions ? this.rows.length : 0);
    this.varied = keys.filter(key => key.values.length > 1).sort((a, b) => rank(b) - rank(a));
  }

  settingsOf(row, keys = this.varied) {
    return keys.map(key => `${key.name}=${key.values[key.at[row]]}`);
  }

  /** With every key and every measure. */
  table(rows) {
    const onFront = new Set(this.front);
    return [
      [
        ...this.keys.map(key => key.name), ...this.measures.map(each => headingOf(each)),
        'Bottleneck', 'On the front'
      ],
      ...rows.map(
          row =>
              [...this.keys.map(key => key.values[key.at[row]]),
               ...this.measures.map(each => each.values[row]),
               this.bottlenecks.values[this.bottlenecks.at[row]],
               onFront.has(row),
    ]),
    ];
  }
}

/**
 * The runs in which some keys are free, and each other has one value: at first, the fastest run's.
 */
class Slice {
  constructor(sweep, free) {
    Object.assign(this, {sweep, free});
    this.chosen = new Map(sweep.varied.map(key => [key, key.at[sweep.front[0]]]));
  }

  held(alsoFree) {
    return this.sweep.varied.filter(key => !this.free.includes(key) && key !== alsoFree);
  }

  rows(alsoFree) {
    const held = this.held(alsoFree);
    return this.sweep.rows.filter(row => held.every(key => key.at[row] === this.chosen.get(key)));
  }

  inWords(alsoFree) {
    return this.held(alsoFree)
        .map(key => `, ${key.name}=${key.values[this.chosen.get(key)]}`)
        .join('');
  }

  /** Puts a held key in the place of this one, if it is free. */
  replace(key) { this.free = this.free.map(each => each === key ? this.held()[0] : each); }

  /** A chooser for each free key, under one of the `labels`, and for each held one's value. */
  choosers(labels, redraw, alsoFree) {
    const varied = this.sweep.varied.filter(key => key !== alsoFree);
    const ofKey = (key, place) =>
        chooser(labels[place], varied.map(each => each.name), varied.indexOf(key), index => {
          this.free = this.free.map(
              other => other === key      ? varied[index] :
                  other === varied[index] ? key :
                                            other);
          redraw();
        });
    const ofValue = key => chooser(
        `At ${key.name}`, key.order.map(index => key.values[index]),
        key.order.indexOf(this.chosen.get(key)), place => {
          this.chosen.set(key, key.order[place]);
          redraw();
        });
    return [...varied.length > 1 ? this.free.map(ofKey) : [], ...this.held(alsoFree).map(ofValue)];
  }
}

/** Marked with the values as the user wrote them, and logarithmic if they are spread that way. */
function keyAxis(key) {
  const positions = key.order.map(index => key.positions[index]);
  const [min, max] = extent(positions);
  const middle = positions[Math.floor(positions.length / 2)];
  const isLog = min > 0 && max >= 8 * min &&
      Math.abs(middle - Math.sqrt(min * max)) < Math.abs(middle - (min + max) / 2);
  const labelAt = position => key.values[key.positions.indexOf(position)];
  const scaled = isLog ? Math.log : position => position;
  // From the right, each label that has room beside the one before.
  const roomy = width =>
      (isLog ? positions : strided(positions, 16)).reduceRight((kept, position) => {
        const gap = width * (scaled(kept[0]) - scaled(position)) / (scaled(max) - scaled(min));
        return kept.length === 0 || gap > 12 + 4 * (labelAt(kept[0]) + labelAt(position)).length ?
            [position, ...kept] :
            kept;
      }, []);
  return titledAxis(key.name + (isLog ? ', log scale' : ''), {
    type: isLog ? 'logarithmic' : 'linear',
    min,
    max,
    afterBuildTicks: axis => {
      axis.ticks = roomy(axis.chart.width - 80).map(value => ({value}));
    },
    ticks: {callback: labelAt, maxRotation: 0, autoSkip: false},
  });
}

/** Lines along a key that is a quantity, and bars for any other. */
function drawCurve(figure, slice, measure) {
  const mostCurves = 8;
  const [along, by] = slice.free;
  const rows = slice.rows();
  const curves = by ? thinned(by.order, mostCurves) : [0];
  const shown =
      rows.filter(row => measure.values[row] !== null && (!by || curves.includes(by.at[row])));
  const values = shown.map(row => measure.values[row]);
  const [curveLabels, barLabels] = [labelsFor(by?.values ?? []), labelsFor(along.values, 20)];
  const dataset = (curve, index) => {
    const label = by ? by.values[curve] : measure.name;
    const colour = by?.positions ? blend(darkToLight, 0.9 * index / (curves.length - 1)).fill :
                                   colourOf(label, index);
    const data = shown.filter(row => !by || by.at[row] === curve)
                     .map(row => ({
                            x: along.positions?.[along.at[row]] ?? along.at[row],
                            y: measure.values[row],
                            row
                          }))
                     .sort((a, b) => a.x - b.x);
    return {
      label: by ? curveLabels[curve] : label,
      data,
      borderColor: colour,
      backgroundColor: colour,
      borderWidth: 2,
      ...markOf(index, data.length <= 40),
      // Dashes go on top, so that both of two equal curves show.
      order: along.positions ? -(index % 2) : 0,
      clip: 6,
      maxBarThickness: 56
    };
  };
  const names = () => titledAxis(along.name, {
    type: 'category',
    labels: along.values,
    grid: {display: false},
    ticks: {callback: index => barLabels[index]}
  });
  const legendTitle = by &&
      by.name +
          (curves.length < by.values.length ?
               `, ${curves.length} of its ${by.values.length} values` :
               '');
  figure.draw({
    title: `${measure.name} against ${along.name}${slice.inWords()}`,
    height: 360,
    rows: () => slice.sweep.table(rows),
    configure: () => ({
      type: along.positions ? 'line' : 'bar',
      data: {datasets: curves.map(dataset)},
      options: {
        parsing: false,
        interaction: {mode: 'nearest', intersect: false},
        scales: {x: along.positions ? keyAxis(along) : names(), y: fittingAxis(measure, values)},
        plugins: {
          legend: {
            display: Boolean(by),
            labels: {usePointStyle: Boolean(along.positions), boxHeight: 8},
            title: {
              display: by !== slice.sweep.placement,
              text: legendTitle,
              color: faint,
              padding: {top: 10}
            }
          },
          tooltip: {
            callbacks: {
              title: ([item]) => slice.sweep.settingsOf(item.raw.row),
              label: item => withUnit(item.raw.y, measure.unit)
            }
          },
        },
      },
    }),
  });
}

function drawCurves(parent, sweep) {
  const [along, second] = sweep.varied;
  const by = along !== sweep.placement && sweep.varied.includes(sweep.placement) ? sweep.placement :
                                                                                   second;
  const slice = new Slice(sweep, by ? [along, by] : [along]);
  const controls = element('div', {className: 'controls'});
  parent.append(element('h2', {}, 'Curves'), controls);
  const panels =
      [0, sweep.secondMeasure].map(measure => ({measure, figure: new ChartFigure(parent)}));
  const redraw = () => {
    replaceChoosers(controls, slice.choosers(['Against', 'A curve for each'], redraw));
    for (const panel of panels) drawCurve(panel.figure, slice, sweep.measures[panel.measure]);
  };
  for (const panel of panels) {
    panel.figure.controls.append(
        chooser('Show', sweep.measures.map(each => each.name), panel.measure, index => {
          panel.measure = index;
          redraw();
        }));
  }
  redraw();
}

function drawFront(parent, sweep) {
  const [time, energy] = sweep.measures;
  const point = row => ({x: time.values[row], y: energy.values[row], row});
  const isCrowded = sweep.rows.length > 500;
  const ofPlacement = (label, index) => ({
    label,
    data: sweep.rows.filter(row => sweep.placement.at[row] === index).map(point),
    backgroundColor: colourOf(label, index) + (isCrowded ? '88' : 'dd'),
    borderWidth: 0,
    pointStyle: markOf(index).pointStyle,
    pointRadius: isCrowded ? 2.5 : 5,
  });
  const front = () => ({
    label: 'Pareto front',
    data: sweep.front.map(point),
    showLine: true,
    stepped: 'before',
    borderColor: ink,
    backgroundColor: 'transparent',
    borderWidth: 1.25,
    pointRadius: sweep.front.length > 40 ? 0 : 7,
  });
  const axis = measure => {
    const [least, most] = widened(extent(measure.values));
    return least > 0 && most > 5 * least ?
        logAxis(measure, measure.values) :
        linearAxis(
            measure, measure.values,
            {beginAtZero: false, grace: '5%', suggestedMin: least, suggestedMax: most});
  };
  parent.append(element('h2', {}, 'Pareto front'));
  new ChartFigure(parent, true).draw({
    title: 'Energy against time, for every run; none beats one on the front in both',
    height: 400,
    rows: () => sweep.table(sweep.rows),
    configure: () => ({
      type: 'scatter',
      data: {datasets: [front(), ...sweep.placement.values.map(ofPlacement)]},
      options: {
        parsing: false,
        scales: {x: axis(time), y: axis(energy)},
        plugins: {
          legend: {labels: {usePointStyle: true, boxHeight: 8}},
          tooltip: {
            filter: (_, index) => index === 0,
            callbacks: {
              title: ([item]) => sweep.settingsOf(item.raw.row),
              label: ({raw}) => `${withUnit(raw.x, 's')}, ${withUnit(raw.y, 'J')}`
            },
          },
        },
      },
    }),
  });
}

function drawSweep(parent, description) {
  const sweep = new Sweep(description);
  if (sweep.varied.length > 0) drawCurves(parent, sweep);
  if (sweep.varied.length > 1) drawHeatMap(parent, sweep);
  drawFront(parent, sweep);
}
