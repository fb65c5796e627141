// Axes, and the choice of the values that they show.

/** Without spreading the list into arguments, which a large sweep would overflow. */
function extent(values) {
  const known = values.filter(Number.isFinite);
  return [
    known.reduce((a, b) => Math.min(a, b), Infinity),
    known.reduce((a, b) => Math.max(a, b), -Infinity)
  ];
}

/** The least ratio between the ends of a scale that omits 0, so that 1% looks small on it. */
const leastSpan = 1.25;

/** The ends of such a scale. */
function widened([least, most]) {
  const margin = least > 0 ? Math.sqrt(Math.max(leastSpan * least / most, 1)) : 1;
  return [least / margin, most * margin];
}

/** At most `most` of the items, evenly spread, with the first and the last. */
function thinned(items, most) {
  if (items.length <= most) return items;
  return Array.from(
      {length: most}, (_, i) => items[Math.round(i * (items.length - 1) / (most - 1))]);
}

/** At most `most` of the items, in steps of 1, 2, 5, 10 and so on from the last. */
function strided(items, most) {
  const decade = 10 ** Math.max(Math.floor(Math.log10(items.length / most)), 0);
  const step = decade * [1, 2, 5, 10].find(each => each * decade * most >= items.length);
  return items.filter((_, index) => (items.length - 1 - index) % step === 0);
}

function titledAxis(text, more) {
  return {title: {display: true, text}, grid: {color: rule, borderColor: faint}, ...more};
}

function linearAxis(quantity, values, more = {}) {
  const prefix = prefixFor(extent(values)[1], quantity.unit);
  const ticks = {
    callback: value => rounded(value / prefix.scale, 6),
    maxRotation: 0,
    maxTicksLimit: 7,
    autoSkipPadding: 12,
    includeBounds: false
  };
  return titledAxis(
      headingOf(quantity, prefix.unit), {type: 'linear', beginAtZero: true, ticks, ...more});
}

function logAxis(quantity, values) {
  const [least, most] = extent(values.filter(value => value > 0));
  const [min, max] = [least / 1.15, most * 1.15];
  const decades = Math.log10(max / min);
  const steps = decades > 2.7 ? [1] : decades > 0.9 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
  const marks = [];
  for (let power = Math.floor(Math.log10(min)); 10 ** power <= max; ++power) {
    marks.push(...steps.map(step => step * 10 ** power).filter(mark => mark >= min && mark <= max));
  }
  return titledAxis(`${quantity.name}, log scale`, {
    type: 'logarithmic',
    min,
    max,
    afterBuildTicks: axis => {
      // Chart.js would skip labels as if they were evenly spaced.
      const leastGap = axis.isHorizontal() ? 46 * decades / axis.maxWidth : 0;
      const roomy = (kept, mark) =>
          Math.log10(mark / kept.at(-1)) < leastGap ? kept : [...kept, mark];
      const powers = marks.filter(mark => Math.abs(Math.log10(mark) % 1) < 1e-9);
      const spaced = marks.reduce(roomy, []);
      const shown =
          spaced.length < marks.length && powers.length > 1 ? powers.reduce(roomy, []) : spaced;
      axis.ticks = shown.map(value => ({value}));
    },
    ticks: {callback: value => withUnit(value, quantity.unit), maxRotation: 0},
  });
}

/** Logarithmic if a linear axis would press the smaller values flat. */
function fittingAxis(quantity, values, more) {
  const [least, most] = extent(values);
  return least > 0 && most > 30 * least ? logAxis(quantity, values) :
                                          linearAxis(quantity, values, more);
}
